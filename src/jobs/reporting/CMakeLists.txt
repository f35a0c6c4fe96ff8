leanwatt_library(reporting PUBLIC leanwatt::tuning leanwatt::stats PRIVATE leanwatt::active_jobs)

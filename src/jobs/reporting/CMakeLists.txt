leanwatt_library(reporting PUBLIC leanwatt::tuning leanwatt::stats)

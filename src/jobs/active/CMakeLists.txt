leanwatt_library(active_jobs PUBLIC leanwatt::active leanwatt::measure)

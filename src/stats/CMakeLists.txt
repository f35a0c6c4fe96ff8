leanwatt_library(stats PUBLIC leanwatt::core)

leanwatt_library(weights PUBLIC leanwatt::core)

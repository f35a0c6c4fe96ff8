leanwatt_library(process PUBLIC leanwatt::core PRIVATE leanwatt::energy)

leanwatt_library(sharding PUBLIC leanwatt::modelling leanwatt::tuning PRIVATE leanwatt::encoder)

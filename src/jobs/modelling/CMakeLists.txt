leanwatt_library(modelling
  PUBLIC leanwatt::data leanwatt::measure leanwatt::stats
  PRIVATE leanwatt::active leanwatt::bilstm leanwatt::efficientnet leanwatt::encoder leanwatt::weights)

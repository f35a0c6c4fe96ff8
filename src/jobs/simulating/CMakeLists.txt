leanwatt_library(simulating
  PUBLIC leanwatt::active_jobs leanwatt::modelling
  PRIVATE leanwatt::encoder leanwatt::weights)

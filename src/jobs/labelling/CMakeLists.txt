leanwatt_library(labelling
  PUBLIC leanwatt::modelling leanwatt::active leanwatt::ledger
  PRIVATE leanwatt::encoder leanwatt::hub leanwatt::process)

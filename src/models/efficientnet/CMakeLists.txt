leanwatt_library(efficientnet
  PUBLIC leanwatt::core
  PRIVATE leanwatt::learning leanwatt::kernels leanwatt::hub)

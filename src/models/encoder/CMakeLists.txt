add_subdirectory(kernels)

leanwatt_library(encoder
  PUBLIC leanwatt::core
  PRIVATE leanwatt::encoder_kernels leanwatt::tokenizer)

leanwatt_library(encoder_kernels PUBLIC leanwatt::learning PRIVATE leanwatt::kernels)

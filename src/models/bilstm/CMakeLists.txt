find_package(ICU REQUIRED COMPONENTS uc)

leanwatt_library(bilstm PUBLIC leanwatt::core PRIVATE leanwatt::learning leanwatt::kernels ICU::uc)

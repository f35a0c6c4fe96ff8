find_package(tomlplusplus CONFIG REQUIRED GLOBAL)

leanwatt_library(measure PUBLIC leanwatt::energy leanwatt::ledger PRIVATE ${CMAKE_DL_LIBS})

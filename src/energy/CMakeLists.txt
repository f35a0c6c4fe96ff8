find_package(Threads REQUIRED GLOBAL)

leanwatt_library(energy PUBLIC leanwatt::core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(nlohmann_json CONFIG REQUIRED GLOBAL)

leanwatt_library(core PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(leanwatt_core PUBLIC LEANWATT_VERSION="${PROJECT_VERSION}")

find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(nlohmann_json CONFIG REQUIRED GLOBAL)

leanwatt_library(core PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(leanwatt_core PUBLIC LEANWATT_VERSION="${PROJECT_VERSION}")

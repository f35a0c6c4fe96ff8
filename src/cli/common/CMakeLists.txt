find_package(CLI11 CONFIG REQUIRED)

leanwatt_library(cli PUBLIC leanwatt::core PRIVATE CLI11::CLI11)

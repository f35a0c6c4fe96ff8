find_package(CURL REQUIRED GLOBAL)

leanwatt_library(hub PUBLIC leanwatt::core PRIVATE CURL::libcurl)

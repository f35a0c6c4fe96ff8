leanwatt_library(heavy_cli PUBLIC leanwatt::cli leanwatt::data)

add_subdirectory(tables)
add_subdirectory(models)

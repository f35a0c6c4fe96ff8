add_library(leanwatt_measure INTERFACE)
add_library(leanwatt::measure ALIAS leanwatt_measure)
target_link_libraries(leanwatt_measure INTERFACE leanwatt::core)

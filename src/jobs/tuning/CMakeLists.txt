add_library(leanwatt_tuning INTERFACE)
add_library(leanwatt::tuning ALIAS leanwatt_tuning)
target_link_libraries(leanwatt_tuning INTERFACE leanwatt::tune)

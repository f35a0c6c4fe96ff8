add_library(leanwatt_tune INTERFACE)
add_library(leanwatt::tune ALIAS leanwatt_tune)
target_link_libraries(leanwatt_tune INTERFACE leanwatt::core)

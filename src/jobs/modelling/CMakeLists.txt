leanwatt_library(modelling
  PUBLIC leanwatt::data leanwatt::measure leanwatt::stats
  PRIVATE leanwatt::weights)
foreach(family bilstm efficientnet encoder)
  if(TARGET leanwatt::${family})
    target_link_libraries(leanwatt_modelling PRIVATE leanwatt::${family})
    set_property(SOURCE families.cpp APPEND PROPERTY COMPILE_DEFINITIONS HAS_${family})
  endif()
endforeach()

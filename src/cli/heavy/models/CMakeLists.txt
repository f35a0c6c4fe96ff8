file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(leanwatt-models ${sources})
target_link_libraries(leanwatt-models
  PRIVATE leanwatt::heavy_cli leanwatt::modelling leanwatt::process leanwatt::sharding
    leanwatt::simulating leanwatt::web)
add_dependencies(product leanwatt-models)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(leanwatt ${sources})
target_link_libraries(leanwatt PRIVATE leanwatt::cli leanwatt::measure leanwatt::tuning leanwatt::reporting
  leanwatt::report)
add_dependencies(light leanwatt)

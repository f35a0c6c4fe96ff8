add_executable(network_probe probe.cpp)
target_compile_options(network_probe PRIVATE -O1)
target_link_libraries(network_probe
  PRIVATE leanwatt::efficientnet leanwatt::bilstm leanwatt::encoder leanwatt::weights)

add_executable(data_probe probe.cpp)
target_link_libraries(data_probe PRIVATE leanwatt::heavy_cli)

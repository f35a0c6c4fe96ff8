# Never built here. This tells clang-tidy how to read the sources that only the packages compile.
add_library(packaged_sources OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/examples/cpp/main.cpp ${PROJECT_SOURCE_DIR}/packaging/wheel/fmt.cpp)
target_link_libraries(packaged_sources PRIVATE leanwatt::core)

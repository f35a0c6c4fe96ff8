leanwatt_tests(measure leanwatt::measure)

# Makes every folder look like NFS to the process that preloads it.
add_library(fake_nfs SHARED fake_nfs.cpp)
set_target_properties(fake_nfs PROPERTIES
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes)
add_dependencies(measure_tests fake_nfs)

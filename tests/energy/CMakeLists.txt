leanwatt_tests(energy leanwatt::energy)

# Stands in for NVIDIA's driver. Tests find it by its folder, through LD_LIBRARY_PATH.
add_library(fake_nvml SHARED fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes)
target_link_libraries(fake_nvml PRIVATE leanwatt_options)
target_compile_options(fake_nvml PRIVATE -O0)
add_dependencies(energy_tests fake_nvml)
target_compile_definitions(energy_tests PRIVATE FAKE_NVML="$<TARGET_FILE:fake_nvml>")

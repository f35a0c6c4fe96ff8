# For CUDA, LibTorch's own CMake package demands nvcc, and that an older GCC. We have no CUDA source.
find_path(torch_headers ATen/ATen.h REQUIRED)
foreach(name IN ITEMS torch torch_cpu c10)
  find_library(${name}_library ${name} REQUIRED)
endforeach()

# Nothing calls into libtorch itself, but it loads the CUDA backend where there is one.
leanwatt_library(learning PUBLIC leanwatt::core leanwatt::weights ${torch_cpu_library} ${c10_library})
target_link_options(leanwatt_learning INTERFACE
  LINKER:--push-state,--no-as-needed,${torch_library},--pop-state)
target_include_directories(leanwatt_learning SYSTEM PUBLIC ${torch_headers})
# at::parallel_for is inline, and runs on one thread unless its caller is built with OpenMP.
target_link_options(leanwatt_learning INTERFACE -fopenmp)

# What a library with loops marked LEANWATT_KERNEL, or with at::parallel_for, links privately.
add_library(leanwatt_kernels INTERFACE)
add_library(leanwatt::kernels ALIAS leanwatt_kernels)
target_compile_options(leanwatt_kernels INTERFACE
  -fopenmp -fno-math-errno -fno-trapping-math -ffp-contract=fast -Wno-psabi)
target_link_libraries(leanwatt_learning PRIVATE leanwatt::energy leanwatt::kernels)

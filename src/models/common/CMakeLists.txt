find_package(Torch CONFIG REQUIRED GLOBAL)

leanwatt_library(learning PUBLIC leanwatt::core leanwatt::weights torch)
# at::parallel_for is inline, and runs on one thread unless its caller is built with OpenMP.
target_link_options(leanwatt_learning INTERFACE -fopenmp)

# What a library with loops marked LEANWATT_KERNEL, or with at::parallel_for, links privately.
add_library(leanwatt_kernels INTERFACE)
add_library(leanwatt::kernels ALIAS leanwatt_kernels)
target_compile_options(leanwatt_kernels INTERFACE
  -fopenmp -fno-math-errno -fno-trapping-math -ffp-contract=fast -Wno-psabi)
target_link_libraries(leanwatt_learning PRIVATE leanwatt::energy leanwatt::kernels)

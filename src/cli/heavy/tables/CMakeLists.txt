# `inspect` has an executable of its own, so that it does not wait for LibTorch to load.
add_executable(leanwatt-tables main.cpp)
target_link_libraries(leanwatt-tables PRIVATE leanwatt::heavy_cli)
add_dependencies(product leanwatt-tables)

# What the presets `address` and `thread` add to the light half.
if(NOT LEANWATT_SANITIZE)
  return()
endif()

# A sanitizer's runtime must be in the executable, so the tests get a Python that has it.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Embed)
file(CONFIGURE OUTPUT python.cpp CONTENT [[
#include <Python.h>
extern "C" int __lsan_is_turned_off() { return 1; }  // Python does not free everything at its end
int main(int argc, char** argv) { return Py_BytesMain(argc, argv); }
]])
add_executable(python ${CMAKE_CURRENT_BINARY_DIR}/python.cpp)
set_target_properties(python PROPERTIES CXX_VISIBILITY_PRESET default)
# The runtime looks for __cxa_throw as it starts, before any extension has loaded libstdc++.
target_link_libraries(python PRIVATE Python::Python -Wl,--no-as-needed stdc++)
set_target_properties(_core_stub PROPERTIES EXCLUDE_FROM_ALL ON)

# For a quick build, only the two libraries of arithmetic are optimised, and headers are shared.
set(headers <algorithm> <cmath> <filesystem> <fmt/ranges.h> <fstream> <functional> <map> <ranges> <set>)
target_compile_options(leanwatt_tune PRIVATE -O1)
target_compile_options(leanwatt_active PRIVATE -O1)
target_precompile_headers(leanwatt_tune PRIVATE ${headers})
target_precompile_headers(leanwatt_active REUSE_FROM leanwatt_tune)
target_precompile_headers(leanwatt_core PRIVATE ${headers} <nlohmann/json.hpp>)
leanwatt_needs(libraries STATIC_LIBRARY light)
list(REMOVE_ITEM libraries leanwatt_core leanwatt_tune leanwatt_active)
foreach(target IN LISTS libraries ITEMS leanwatt leanwatt-scribe _core)
  target_compile_options(${target} PRIVATE -fPIC)  # as the headers were compiled
  target_precompile_headers(${target} REUSE_FROM leanwatt_core)
endforeach()

# NVML's handles are opaque, so we call its functions with other pointer types than they declare.
target_compile_options(fake_nvml PRIVATE -fno-sanitize=function)
target_compile_options(fake_nfs PRIVATE -fno-sanitize=all)  # other programs load it too
# ThreadSanitizer takes every clone() for a fork, and breaks on one that shares memory.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/ledger/launch.cpp TARGET_DIRECTORY leanwatt_ledger
  PROPERTIES COMPILE_DEFINITIONS clone=__clone SKIP_PRECOMPILE_HEADERS ON)

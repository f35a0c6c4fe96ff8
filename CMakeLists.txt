cmake_minimum_required(VERSION 4.4)
file(STRINGS pyproject.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(leanwatt VERSION ${version} LANGUAGES C CXX)

option(LEANWATT_HEAVY "Build the half that needs LibTorch and Arrow" ON)
option(LEANWATT_TESTS "Build the tests and benchmarks" ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}, and leanwatt needs "
    "16. Build inside the environment of environment.yml, or install the wheel. See docs/install.md.")
endif()
if(SKBUILD)
  # pip builds with the libraries of the environment that its Python comes from.
  set(CMAKE_PREFIX_PATH ${Python_ROOT_DIR})
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Packages differ on this, which would change the flags, and so the cache keys, between builds.
set(THREADS_PREFER_PTHREAD_FLAG ON)
add_link_options(LINKER:--as-needed)

include(cmake/targets.cmake)
enable_testing()

add_custom_target(generated)  # sources that the build writes, which clang-tidy needs too
add_custom_target(light)      # the leanwatt command and the Python package
add_custom_target(product)    # both halves, without tests
add_dependencies(product light)

set(parts core stats tune active energy ledger process)
if(LEANWATT_HEAVY)
  list(APPEND parts data models)
endif()
list(APPEND parts jobs report)
if(LEANWATT_HEAVY)
  list(APPEND parts web)
endif()
list(APPEND parts cli)

foreach(part IN LISTS parts)
  add_subdirectory(src/${part})
endforeach()
add_subdirectory(python)
include(cmake/install.cmake)

if(NOT LEANWATT_TESTS)
  return()
endif()
find_package(GTest CONFIG REQUIRED)
file(GLOB_RECURSE checks CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  tests/CMakeLists.txt benchmarks/CMakeLists.txt)
if(NOT LEANWATT_HEAVY)
  list(FILTER checks EXCLUDE REGEX "/(data|models|modelling)/")
endif()
foreach(check IN LISTS checks)
  cmake_path(GET check PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# How every target of the project is declared. Sources are the .cpp files of the calling folder.

add_library(leanwatt_options INTERFACE)
target_include_directories(leanwatt_options INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:include/leanwatt>)
target_compile_features(leanwatt_options INTERFACE cxx_std_23)
set_property(TARGET leanwatt_options PROPERTY EXPORT_NAME options)
target_compile_options(leanwatt_options INTERFACE
  "$<BUILD_INTERFACE:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
# The environment's compiler searches these by itself, but clang-tidy has to be told.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  target_compile_options(leanwatt_options INTERFACE
    "$<BUILD_INTERFACE:SHELL:-isystem ${prefix}/include>")
endforeach()

# leanwatt_library(NAME [PUBLIC library...] [PRIVATE library...]) declares leanwatt::NAME.
# If the light half links it, it is installed, and leanwatt-config.cmake must find what it links.
function(leanwatt_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(leanwatt_${name} STATIC ${sources})
  add_library(leanwatt::${name} ALIAS leanwatt_${name})
  set_property(TARGET leanwatt_${name} PROPERTY EXPORT_NAME ${name})
  target_link_libraries(leanwatt_${name} PUBLIC leanwatt_options ${ARGN})
endfunction()

# leanwatt_tests(NAME library...) declares NAME_tests from the folder's *_test.cpp files.
function(leanwatt_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

# The C++ example of docs/meter.md, as a program that test_manual.py runs.
set(page ${PROJECT_SOURCE_DIR}/docs/meter.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```cpp\n(#include[^\n]*)([^`]*)```" block "${text}")
file(CONFIGURE OUTPUT example.cpp @ONLY CONTENT
  "@CMAKE_MATCH_1@\n#include <cstdio>\nstatic void fit() {}\nint main() {@CMAKE_MATCH_2@}\n")
add_executable(manual_example ${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
target_compile_options(manual_example PRIVATE -O0)
target_link_libraries(manual_example PRIVATE leanwatt::measure)

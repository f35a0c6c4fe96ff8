cmake_minimum_required(VERSION 4.4)
project(tune_from_cpp LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(leanwatt 0.1 CONFIG REQUIRED)

add_executable(tune_from_cpp main.cpp)
target_link_libraries(tune_from_cpp PRIVATE leanwatt::measure leanwatt::tune)
leanwatt_add_scribe(tune_from_cpp)

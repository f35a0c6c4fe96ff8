find_package(Threads REQUIRED)

# The page is one document inside the executable, so that it needs no further request.
set(scripts dom link outbox chart panel classes queue choices lists finish main)
list(TRANSFORM scripts REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/page/\\1.js")
set(styles base queue lists panel)
list(TRANSFORM styles REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/page/\\1.css")
set(page ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
add_custom_command(OUTPUT ${page}
  COMMAND ${CMAKE_COMMAND} -Dout=${page} "-Dscripts=${scripts}" "-Dstyles=${styles}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/page/assemble.cmake
  DEPENDS ${scripts} ${styles} page/page.html page/assemble.cmake
  VERBATIM)

# cpp-httplib is one header. Its CMake package would add TLS and compression, which are not used.
leanwatt_library(web PUBLIC leanwatt::labelling PRIVATE Threads::Threads)
target_sources(leanwatt_web PRIVATE ${page})

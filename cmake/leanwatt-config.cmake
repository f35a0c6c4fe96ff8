# Read by find_package(leanwatt). Each library of the light half is leanwatt::NAME.

include(CMakeFindDependencyMacro)
find_dependency(Eigen3 CONFIG)
find_dependency(fmt CONFIG)
find_dependency(nlohmann_json CONFIG)
find_dependency(PkgConfig)
find_dependency(Threads)
pkg_check_modules(pcre2 REQUIRED QUIET IMPORTED_TARGET libpcre2-8)

include(${CMAKE_CURRENT_LIST_DIR}/leanwatt-targets.cmake)

# leanwatt_add_scribe(TARGET) links the ledger's writer into the executable TARGET's folder.
function(leanwatt_add_scribe target)
  add_custom_command(TARGET ${target} POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink
    $<TARGET_FILE:leanwatt::leanwatt-scribe> $<TARGET_FILE_DIR:${target}>/leanwatt-scribe)
endfunction()

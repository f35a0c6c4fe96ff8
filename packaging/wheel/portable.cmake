# Makes the light half need nothing but what every Linux with glibc 2.28 has. Only linking and
# installing change, so the objects are those of any other build. LEANWATT_PORTABLE is the folder in
# which libraries.yml is installed.

# The linker then drops the shared fmt, as one that is not needed.
add_library(portable_fmt OBJECT ${CMAKE_CURRENT_LIST_DIR}/fmt.cpp)
target_link_libraries(portable_fmt PRIVATE leanwatt_options fmt::fmt)
set_property(TARGET PkgConfig::pcre2
  PROPERTY INTERFACE_LINK_LIBRARIES ${LEANWATT_PORTABLE}/lib/libpcre2-8.a)
foreach(target IN LISTS programs ITEMS _core)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:portable_fmt>)
  # Not -static-libgcc, under which an exception aborts the process.
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endforeach()

# Whatever PyTorch has loaded, neither side may bind to the other's C++ symbols.
file(GENERATE OUTPUT core.map CONTENT "{ global: PyInit__core; local: *; };")
target_link_options(_core PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/core.map)

# The command must stay a real executable in bin, with no launcher before it. A wheel does not know
# the way from there to the Python package, so each has a scribe of its own.
install(TARGETS leanwatt DESTINATION ${scripts} COMPONENT runtime)
get_target_property(sqlitecpp SQLiteCpp LOCATION)
file(REAL_PATH ${sqlitecpp} sqlitecpp)
file(REAL_PATH ${LEANWATT_PORTABLE}/lib/libsqlite3.so sqlite)
foreach(folder IN ITEMS ${SKBUILD_DATA_DIR}/libexec/leanwatt ${SKBUILD_PLATLIB_DIR}/leanwatt)
  install(TARGETS leanwatt-scribe DESTINATION ${folder} COMPONENT runtime)
  install(PROGRAMS ${sqlitecpp} DESTINATION ${folder} RENAME libSQLiteCpp.so.0 COMPONENT runtime)
  install(PROGRAMS ${sqlite} DESTINATION ${folder} RENAME libsqlite3.so.0 COMPONENT runtime)
endforeach()

# The compiler writes the environment's path into all that it links, and so did conda.
install(CODE "
  function(patch)
    execute_process(COMMAND patchelf \${ARGN} COMMAND_ERROR_IS_FATAL ANY)
  endfunction()
  patch(--remove-rpath ${scripts}/leanwatt ${SKBUILD_PLATLIB_DIR}/leanwatt/_core.abi3.so)
  foreach(folder IN ITEMS ${SKBUILD_DATA_DIR}/libexec/leanwatt ${SKBUILD_PLATLIB_DIR}/leanwatt)
    patch(--force-rpath --set-rpath $ORIGIN \${folder}/leanwatt-scribe)
    patch(--replace-needed ${CMAKE_PREFIX_PATH}/lib/libsqlite3.so libsqlite3.so.0
      \${folder}/libSQLiteCpp.so.0)
  endforeach()" COMPONENT runtime)

install(DIRECTORY ${LEANWATT_NOTICES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled
  COMPONENT runtime)

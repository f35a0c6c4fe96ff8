# What `cmake --install` puts where. Nothing is listed by name: the component `runtime` has every
# executable that `product` builds and the Python package, and `development` has every library of
# the light half, for find_package(leanwatt).

include(CMakePackageConfigHelpers)

# leanwatt_needs(OUT TYPE TARGET) gives our own targets of that type that TARGET is built from.
function(leanwatt_needs out type)
  set(waiting ${ARGN})
  while(waiting)
    list(POP_FRONT waiting target)
    string(REPLACE "leanwatt::" "leanwatt_" target ${target})
    if(NOT TARGET ${target} OR target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    get_property(linked TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(added TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    list(APPEND waiting ${linked} ${added})
    get_property(its_type TARGET ${target} PROPERTY TYPE)
    if(its_type STREQUAL type AND target MATCHES "^leanwatt")
      list(APPEND found ${target})
    endif()
  endwhile()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

if(SKBUILD)
  set(scripts ${SKBUILD_SCRIPTS_DIR})
  set(site .)
else()
  set(scripts bin)
  set(site ${site_packages})
endif()

install(DIRECTORY python/leanwatt DESTINATION ${site} COMPONENT runtime
  PATTERN __pycache__ EXCLUDE)
install(TARGETS _core DESTINATION ${site}/leanwatt COMPONENT runtime)
install(FILES ${PROJECT_BINARY_DIR}/python/leanwatt/_core.pyi
  DESTINATION ${site}/leanwatt COMPONENT runtime)

leanwatt_needs(programs EXECUTABLE product)
set_target_properties(${programs} _core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(LEANWATT_PORTABLE)
  include(packaging/wheel/portable.cmake)
else()
  install(TARGETS ${programs} EXPORT leanwatt DESTINATION ${scripts} COMPONENT runtime)
  # Python may run from anywhere, with nothing of ours on PATH.
  install(TARGETS leanwatt-scribe DESTINATION ${site}/leanwatt COMPONENT runtime)
endif()
if(SKBUILD)
  return()
endif()

# So that pip and importlib.metadata know of it, and of its extras.
set(metadata "Metadata-Version: 2.1\nName: leanwatt\nVersion: ${PROJECT_VERSION}\n")
file(READ pyproject.toml extras)
string(REGEX MATCH "optional-dependencies]\n(([^\n]+\n)+)" extras "${extras}")
string(REGEX REPLACE "([a-z]+) = .\"([^\"]+)\"]\n"
  "Provides-Extra: \\1\nRequires-Dist: \\2; extra == \"\\1\"\n" extras "${CMAKE_MATCH_1}")
file(WRITE ${PROJECT_BINARY_DIR}/METADATA "${metadata}${extras}")
install(FILES ${PROJECT_BINARY_DIR}/METADATA
  DESTINATION ${site}/leanwatt-${PROJECT_VERSION}.dist-info COMPONENT runtime)

leanwatt_needs(libraries STATIC_LIBRARY light)
list(REMOVE_ITEM libraries leanwatt_cli)
install(TARGETS leanwatt_options ${libraries} EXPORT leanwatt DESTINATION lib COMPONENT development)
foreach(library IN LISTS libraries)
  get_target_property(folder ${library} SOURCE_DIR)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
  install(DIRECTORY src/${folder}/ DESTINATION include/leanwatt/${folder} COMPONENT development
    FILES_MATCHING PATTERN *.h)
endforeach()
install(EXPORT leanwatt NAMESPACE leanwatt:: FILE leanwatt-targets.cmake
  DESTINATION lib/cmake/leanwatt COMPONENT development)
write_basic_package_version_file(leanwatt-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/leanwatt-config.cmake ${PROJECT_BINARY_DIR}/leanwatt-config-version.cmake
  DESTINATION lib/cmake/leanwatt COMPONENT development)

find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
set(site_packages ${site_packages} PARENT_SCOPE)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

# The package is assembled in the build folder: the extension, and links to the Python sources.
set(package ${PROJECT_BINARY_DIR}/python/leanwatt)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS leanwatt/*.py leanwatt/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/bin/leanwatt-scribe ${package}/leanwatt-scribe SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(_core PRIVATE leanwatt::active_jobs leanwatt::measure leanwatt::tuning)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(light _core)

nanobind_add_stub(_core_stub MODULE leanwatt._core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${PROJECT_BINARY_DIR}/python DEPENDS _core)
add_dependencies(generated _core_stub)
add_dependencies(light _core_stub)

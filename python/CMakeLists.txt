find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The package is assembled in the build folder: the extension, and links to the Python sources.
set(package ${PROJECT_BINARY_DIR}/python/leanwatt)
file(MAKE_DIRECTORY ${package})
file(REMOVE ${package}/_core.${Python_SOABI}.so)  # Python would prefer it to _core.abi3.so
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

nanobind_add_stub(_core_stub MODULE _core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${package} DEPENDS _core)
add_dependencies(generated _core_stub)

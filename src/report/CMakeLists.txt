# plotly.js (MIT) comes from the plotly package, which only the build needs.
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import plotly; print(plotly.__path__[0] + '/package_data')"
  OUTPUT_VARIABLE plotly_data OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

leanwatt_library(report PUBLIC leanwatt::core)
file(GLOB assets CONFIGURE_DEPENDS assets/*)
set_source_files_properties(assets.cpp PROPERTIES
  COMPILE_OPTIONS "-Wa,-I${CMAKE_CURRENT_SOURCE_DIR}/assets;-Wa,-I${plotly_data}"
  OBJECT_DEPENDS "${assets};${plotly_data}/plotly.min.js")

# The targets of `./dev fuzz`. Each compiles only the sources that it runs.

if(NOT LEANWATT_FUZZ)
  # Never built. This tells clang-tidy how to read them.
  file(GLOB targets CONFIGURE_DEPENDS *.cpp)
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${targets})
  target_link_libraries(fuzz_sources PRIVATE leanwatt::core)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(parsers REQUIRED IMPORTED_TARGET expat icu-uc libcurl libpcre2-8 libpng
  libturbojpeg libutf8proc libzip zlib-ng)
find_package(Parquet CONFIG REQUIRED)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/data/read/text_file.cpp
  PROPERTIES COMPILE_OPTIONS "${parsers_CFLAGS_OTHER}")  # zlib-ng declares gzopen only with these
# toml++ asserts things of its input that it then refuses properly. A release has no assertions.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/cli/light/option_file.cpp
  ${PROJECT_SOURCE_DIR}/src/jobs/measure/settings.cpp
  PROPERTIES COMPILE_OPTIONS "-DTOML_ASSERT(holds)=static_assert(true)")
target_precompile_headers(leanwatt_core PRIVATE
  <algorithm> <cmath> <filesystem> <fmt/ranges.h> <fstream> <functional> <map> <ranges> <set>)

# fuzzer(NAME HARNESS PATTERN...) declares fuzz_NAME. The patterns name sources below src/.
function(fuzzer name harness)
  add_executable(fuzz_${name})
  target_link_libraries(fuzz_${name}
    PRIVATE leanwatt::core PkgConfig::parsers Parquet::parquet_shared)
  # What a target never calls may need sources that it leaves out.
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--gc-sections,-z,start-stop-gc)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1.cpp")
  file(GLOB sources CONFIGURE_DEPENDS fuzz.cpp ${harness}.cpp ${ARGN})
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE object)
    string(MAKE_C_IDENTIFIER ${object} object)
    if(NOT TARGET ${object})
      add_library(${object} OBJECT EXCLUDE_FROM_ALL ${source})
      target_link_libraries(${object} PRIVATE leanwatt::core)
      target_compile_options(${object} PRIVATE -ffunction-sections -fdata-sections)
      target_precompile_headers(${object} REUSE_FROM leanwatt_core)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE ${object})
  endforeach()
endfunction()

set(tables data/read/* data/names data/roles data/row data/table data/unicode data/write/json_text)
fuzzer(budget budget)
fuzzer(images images data/images/cifar data/images/image_file data/images/picture data/unicode)
fuzzer(intensity intensity energy/intensity_file energy/kernel_files)
fuzzer(kernel kernel energy/amd_gpu energy/cgroup energy/energy energy/gpu_share energy/kernel_files
  energy/machine energy/model energy/nvidia_* energy/process* energy/rapl energy/window)
fuzzer(options options cli/light/option_file energy/kernel_files jobs/measure/settings
  tune/declaration)
fuzzer(parquet table ${tables})
fuzzer(reports reports jobs/tuning/parse_advice jobs/tuning/pattern jobs/tuning/report_format
  jobs/tuning/trial_output)
fuzzer(safetensors safetensors models/weights/*)
fuzzer(space space jobs/tuning/command_template jobs/tuning/pattern tune/axis tune/declaration
  tune/space)
fuzzer(table table ${tables})
fuzzer(tokenizer tokenizer models/hub/* models/tokenizer/* models/weights/files)
fuzzer(trials trials energy/kernel_files jobs/reporting/sample jobs/reporting/sheet
  jobs/reporting/trial_file jobs/tuning/pattern jobs/tuning/report_format)
fuzzer(xlsx xlsx ${tables})

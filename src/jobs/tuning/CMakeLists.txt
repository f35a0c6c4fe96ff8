find_package(PkgConfig REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)

leanwatt_library(tuning
  PUBLIC leanwatt::tune leanwatt::measure leanwatt::process PRIVATE PkgConfig::pcre2)
file(GLOB remote CONFIGURE_DEPENDS remote/*.cpp)
target_sources(leanwatt_tuning PRIVATE ${remote})

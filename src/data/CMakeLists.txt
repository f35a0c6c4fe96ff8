find_package(Parquet CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET
  expat icu-uc libpng libturbojpeg libutf8proc libzip zlib-ng)

leanwatt_library(data
  PUBLIC leanwatt::core
  PRIVATE Parquet::parquet_shared PkgConfig::formats Threads::Threads)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(leanwatt_data PRIVATE ${parts})

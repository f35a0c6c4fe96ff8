find_package(ICU REQUIRED COMPONENTS uc)
find_package(PkgConfig REQUIRED)
pkg_check_modules(tokenizer_text REQUIRED IMPORTED_TARGET libpcre2-8 libutf8proc)

leanwatt_library(tokenizer
  PUBLIC leanwatt::hub
  PRIVATE leanwatt::weights ICU::uc PkgConfig::tokenizer_text)

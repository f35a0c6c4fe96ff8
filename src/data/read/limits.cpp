#include "data/read/limits.h"

#include "core/error.h"
#include "data/row.h"

namespace leanwatt::data {

size_t max_unpacked_bytes(const std::filesystem::path& file) {
  return (size_t{1} << 30U) + max_packing * std::filesystem::file_size(file);
}

void refuse_unpacked(std::string_view file) {
  throw UsageError(
      "{} unpacks to more than 1 GiB and {} times its own size, which is the most. If it is a real "
      "table, save it as plain CSV or split it.",
      file, max_packing);
}

void refuse_long_row(std::string_view file, size_t line) {
  throw UsageError("{}, line {}: a row may hold {} MiB at most. Shorten or split it.", file, line,
                   max_row_bytes >> 20U);
}

}  // namespace leanwatt::data

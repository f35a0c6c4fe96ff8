#pragma once

#include <span>

#include "data/table.h"

namespace leanwatt::data {

/// Where a table starts among the first rows of a file or sheet.
struct Start {
  /// The rows before this one are titles and the like.
  size_t row = 0;
  bool is_header = false;
};

/// Sets each of the first rows against the values below it. `rows` holds no blank one. In
/// `plain_lines`, only a usual name makes a header. Throws UsageError where it cannot tell.
Start find_start(std::span<const Row> rows, const std::string& file, const TableOptions& options,
                 bool plain_lines);

}  // namespace leanwatt::data

#pragma once

#include "data/table.h"

namespace leanwatt::data {

using OpenRows = std::function<std::unique_ptr<RowSource>()>;

/// Reads all rows once, to count them and to profile the columns. Columns with neither a name nor a
/// value are dropped from the right edge, and with `trim_left` from the left.
Table survey(const std::filesystem::path& file, std::string format, const OpenRows& open,
             bool trim_left = false);

}  // namespace leanwatt::data

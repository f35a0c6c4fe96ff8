#pragma once

#include "data/read/delimited_rows.h"
#include "data/table.h"

namespace leanwatt::data {

/// The separator that the user or the file's first line names, or else the one that makes the best
/// table of its first rows; none if they are plain lines of text. Quoting is left open.
Dialect find_separator(const std::filesystem::path& file, const TableOptions& options);

/// Whether the file's name says that it is a table, and not lines of text.
bool is_named_as_table(const std::filesystem::path& file);

}  // namespace leanwatt::data

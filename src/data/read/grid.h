#pragma once

#include "data/table.h"

namespace leanwatt::data {

/// What to do with a row whose width is not the table's.
enum class Ragged { refuse, pad, join };

/// Where the table lies among the raw rows of a delimited file or a sheet.
struct Layout {
  std::string file;
  /// Rows before this line are titles or the header.
  size_t first_line = 0;
  std::vector<std::string> names;
  bool has_header = false;
  std::vector<std::string> notes;

  Ragged ragged = Ragged::pad;
  char separator = ',';
  size_t width = 0;
  /// A row may leave out the columns after these, which are mostly empty anyway.
  size_t least_width = 0;
  /// Where Ragged::join puts surplus cells.
  size_t join_column = 0;
};

/// Completes `layout`, whose file, ragged and separator are set, from the first rows of `raw`.
Layout find_layout(RowSource& raw, Layout layout, const TableOptions& options, bool plain_lines);

/// The rows of the table alone: without titles, header, blank rows and a row of totals.
/// Throws Malformed for a row of another width.
std::unique_ptr<RowSource> grid_rows(std::unique_ptr<RowSource> raw, Layout layout);

}  // namespace leanwatt::data

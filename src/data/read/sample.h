#pragma once

#include <span>

#include "data/table.h"

namespace leanwatt::data {

/// A header is looked for among this many rows.
inline constexpr size_t most_rows_above = 30;

/// The first rows that are not blank: `most_rows` of them, or a few megabytes.
std::vector<Row> sample_rows(RowSource& source, size_t most_rows);

bool is_blank(const Cell& cell);
size_t count_filled(const Row& row);

/// The most common number of cells; the larger of equals. 0 for no rows.
size_t usual_width(std::span<const Row> rows);

/// Whether `text` is a usual name of a column, or one that the user gave.
bool is_column_name(std::string_view text, const TableOptions& options);

}  // namespace leanwatt::data

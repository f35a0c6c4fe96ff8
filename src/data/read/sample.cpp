#include "data/read/sample.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "data/names.h"
#include "data/unicode.h"

namespace leanwatt::data {

bool is_blank(const Cell& cell) { return strip(cell.text).empty(); }

size_t count_filled(const Row& row) {
  return row.cells.size() - std::ranges::count_if(row.cells, is_blank);
}

std::vector<Row> sample_rows(RowSource& source, size_t most_rows) {
  constexpr size_t most_bytes = 4 << 20;
  std::vector<Row> rows;
  size_t bytes = 0;
  for (Row row; rows.size() < most_rows && bytes < most_bytes && source.next(row);) {
    if (count_filled(row) == 0) continue;
    for (const Cell& cell : row.cells) bytes += sizeof(Cell) + cell.text.size();
    rows.push_back(row);
  }
  return rows;
}

size_t usual_width(std::span<const Row> rows) {
  std::map<size_t, size_t> counts;
  std::pair<size_t, size_t> best;
  for (const Row& row : rows) best = std::max(best, {++counts[row.cells.size()], row.cells.size()});
  return best.second;
}

bool is_column_name(std::string_view text, const TableOptions& options) {
  if (meaning_of_whole(text) != Meaning::unknown) return true;
  const auto is_it = [&](const std::string& said) {
    return !parse_number(said) && name_key(said) == name_key(text);
  };
  return std::ranges::any_of(options.text, is_it) || (options.label && is_it(*options.label));
}

}  // namespace leanwatt::data

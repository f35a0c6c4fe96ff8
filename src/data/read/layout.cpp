#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "data/read/grid.h"
#include "data/read/header.h"
#include "data/read/sample.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

size_t count_filled_in(std::span<const Row> rows, size_t column) {
  return std::ranges::count_if(rows, [&](const Row& row) {
    return column < row.cells.size() && !is_blank(row.cells[column]);
  });
}

/// R writes row numbers without a cell for them in the header.
bool has_row_numbers(std::span<const Row> body, size_t names) {
  return body.size() > 1 && count_filled_in(body, names) > 0 &&
         std::ranges::all_of(body, [&](const Row& row) {
           return row.cells.size() == names + 1 && parse_number(row.cells[0].text);
         });
}

size_t find_width(std::span<const Row> body, const Layout& layout) {
  const size_t usual = usual_width(body);
  const size_t names = layout.names.size();
  if (layout.has_header) {
    const bool ends_in_separators = usual > names && count_filled_in(body, names) * 2 < body.size();
    return ends_in_separators && layout.ragged != Ragged::join ? usual : names;
  }
  size_t least = usual;
  for (const Row& row : body) {
    if (row.cells.size() > 1) least = std::min(least, row.cells.size());
  }
  return layout.ragged == Ragged::join ? least : usual;
}

size_t find_least_width(std::span<const Row> body, const Layout& layout) {
  size_t least = layout.width;
  while (least > 1 && count_filled_in(body, least - 1) * 2 < body.size()) --least;
  // A lone cell is more likely a piece of a broken text than a row.
  const bool has_second = layout.names.size() > 1 && !strip(layout.names[1]).empty();
  return has_second || count_filled_in(body, 1) > 0 ? std::max<size_t>(least, 2) : least;
}

/// The column that surplus cells most likely came from: the longest, once they are put back.
size_t find_join_column(std::span<const Row> body, size_t width) {
  std::vector<size_t> whole(width);
  std::vector<size_t> ragged(width);
  for (const Row& row : body) {
    if (row.cells.size() < width) continue;
    const size_t surplus = row.cells.size() - width;
    for (size_t i = 0; i < width; ++i) {
      (surplus == 0 ? whole : ragged)[i] +=
          std::min(row.cells[i].text.size(), row.cells[i + surplus].text.size());
    }
  }
  const auto& bytes = std::ranges::any_of(whole, std::identity{}) ? whole : ragged;
  return std::ranges::max_element(bytes) - bytes.begin();
}

}  // namespace

Layout find_layout(RowSource& raw, Layout layout, const TableOptions& options, bool plain_lines) {
  std::vector<Row> rows = sample_rows(raw, 1000);
  if (rows.empty()) return layout;
  if (layout.ragged == Ragged::pad) {
    const size_t usual = usual_width(rows);
    for (Row& row : rows) row.cells.resize(std::max(row.cells.size(), usual));
  }
  const Start start = find_start(rows, layout.file, options, plain_lines);
  const Row& first = rows[start.row];
  const auto body = std::span(rows).subspan(start.row + start.is_header);
  if (start.row > 0) {
    const auto title = std::ranges::find_if_not(rows[0].cells, is_blank);
    layout.notes.push_back(
        fmt::format("Left out {} above the table, from {}. --skip 0 keeps every line.",
                    counted(start.row, "line"), excerpt(title->text)));
  }
  layout.has_header = start.is_header;
  layout.first_line = start.is_header || start.row > 0 ? first.line + start.is_header : 0;
  if (start.is_header) {
    if (layout.ragged == Ragged::refuse && has_row_numbers(body, first.cells.size())) {
      layout.names.emplace_back();
    }
    for (const Cell& cell : first.cells) layout.names.push_back(cell.text);
  }
  layout.width = find_width(body, layout);
  layout.least_width = find_least_width(body, layout);
  layout.join_column = find_join_column(body, layout.width);
  return layout;
}

}  // namespace leanwatt::data

#include <algorithm>

#include "core/error.h"
#include "data/read/formats.h"
#include "data/read/grid.h"
#include "data/read/sample.h"
#include "data/read/survey.h"
#include "data/read/workbook.h"
#include "data/unicode.h"

namespace leanwatt::data {
namespace {

std::string list_sheets(const Workbook& book) {
  std::string list;
  for (const auto& sheet : book.sheets) list += (list.empty() ? "" : ", ") + excerpt(sheet.name);
  return list;
}

size_t named_sheet(const Workbook& book, const std::string& said) {
  for (size_t i = 0; i < book.sheets.size(); ++i) {
    if (fold(book.sheets[i].name) == fold(said)) return i;
  }
  for (size_t i = 0; i < book.sheets.size(); ++i) {
    if (std::to_string(i + 1) == said) return i;
  }
  throw UsageError("--sheet {}: {} has no such sheet. It has {}.", said, book.archive.name,
                   list_sheets(book));
}

/// The one visible sheet that is more than a few notes.
size_t only_table(const std::shared_ptr<const Workbook>& book, const TableOptions& options) {
  struct Candidate {
    size_t sheet;
    size_t rows;
    bool is_table;
  };
  const auto is_header = [&](const Row& row) {
    return std::ranges::any_of(row.cells, [&](auto& c) { return is_column_name(c.text, options); });
  };
  std::vector<Candidate> found;
  for (size_t i = 0; i < book->sheets.size(); ++i) {
    if (book->sheets[i].hidden) continue;
    const std::vector<Row> rows = sample_rows(*sheet_rows(book, i, 0), 300);
    if (rows.empty()) continue;
    const size_t wide = std::ranges::count_if(rows, [](auto& r) { return count_filled(r) > 1; });
    found.push_back({i, rows.size(), rows.size() > 10 || wide > 1 || is_header(rows[0])});
  }
  if (found.empty()) return 0;
  const Candidate largest =
      std::ranges::max(found, {}, [](const Candidate& c) { return std::pair(c.is_table, c.rows); });
  const bool is_clear = std::ranges::all_of(found, [&](const Candidate& other) {
    return other.sheet == largest.sheet || (largest.is_table && !other.is_table) ||
           (other.rows <= 10 && other.rows * 10 <= largest.rows);
  });
  if (!is_clear) {
    throw UsageError("{} has several sheets: {}. Pick one with --sheet.", book->archive.name,
                     list_sheets(*book));
  }
  return largest.sheet;
}

}  // namespace

Table open_xlsx(const std::filesystem::path& file, const TableOptions& options) {
  const auto book = std::make_shared<const Workbook>(file);
  const size_t sheet =
      options.sheet ? named_sheet(*book, *options.sheet) : only_table(book, options);
  const auto raw = [book, sheet, skip = options.skip.value_or(0)] {
    return sheet_rows(book, sheet, skip);
  };
  Layout layout = find_layout(*raw(), {.file = file.string()}, options, false);
  if (!options.sheet && book->sheets.size() > 1) {
    layout.notes.push_back(fmt::format("Read only sheet {} of {}. --sheet picks another.",
                                       excerpt(book->sheets[sheet].name), list_sheets(*book)));
  }
  return survey(
      file,
      fmt::format("xlsx, sheet {}, {} a header", excerpt(book->sheets[sheet].name),
                  layout.has_header ? "with" : "without"),
      [raw, layout] { return grid_rows(raw(), layout); }, true);
}

}  // namespace leanwatt::data

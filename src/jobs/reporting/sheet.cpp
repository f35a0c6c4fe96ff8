#include "jobs/reporting/sheet.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "jobs/tuning/pattern.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t most_megabytes = 100;
constexpr size_t most_cells = 10'000'000;
constexpr size_t rows_before_header = 50;

std::vector<std::string> names_in(const Sheet::Row& row) {
  std::vector<std::string> names(row.cells.size());
  std::ranges::transform(row.cells, names.begin(), column_name);
  return names;
}

/// The mark that a number can only have as its decimal one, as in 0,125 and 1,234.5 but not 1,234.
std::optional<char> decimal_mark_of(std::string_view cell) {
  static const Pattern figure(R"(\A[-+]?[\d.,]*\d([eE][-+]?\d+)? ?%?\z)");
  static const Pattern open(R"(\A[-+]?[1-9]\d{0,2}[.,]\d{3} ?%?\z)");
  const size_t at = cell.find_last_of(".,");
  if (at == std::string_view::npos || cell.find(cell[at]) != at) return std::nullopt;
  return figure.search(cell) && !open.search(cell) ? std::optional(cell[at]) : std::nullopt;
}

}  // namespace

std::string column_name(std::string_view heading) {
  std::string text = lower(heading);
  if (const size_t at = text.find("₂"); at != std::string::npos) text.replace(at, 3, "2");
  if (text.ends_with("\u00a0")) text.resize(text.size() - 2);
  std::string name;
  for (const unsigned char c : text) {
    if (c >= 0x80 || std::isalnum(c) != 0) {
      name += static_cast<char>(c);
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

Sheet::Sheet(const std::filesystem::path& file,
             const std::function<bool(std::string_view)>& is_known)
    : file_(file.string()) {
  const std::string text = read_csv_text(file, most_megabytes);
  std::pair<ptrdiff_t, size_t> best;
  std::optional<CsvReader> body;
  for (const char separator : csv_separators) {
    CsvReader reader(file_, text, separator);
    for (size_t index = 0; index < rows_before_header; ++index) {
      std::vector<std::string> names = names_in(reader.next().value_or(Row{}));
      const std::pair fit(std::ranges::count_if(names, is_known), names.size());
      if (fit.first == 0 || fit <= best) continue;
      std::tie(best, body, names_) = std::tuple(fit, reader, names);
    }
  }
  if (!body) return;
  while (auto row = body->next()) keep(*std::move(row));
}

void Sheet::keep(Row row) {
  static const Pattern total(R"((?i)\A(grand |sub)?totals?\b)");
  // These may also be a parameter's values, but not in a column of numbers.
  static const Pattern statistic(R"((?i)\A(sum|mean|average|median)\b)");
  const std::string& first = row.cells[0];
  const bool is_note = row.cells.size() == 1 && names_.size() > 1 && !parse_number(first);
  const bool below_numbers = !rows_.empty() && parse_number(rows_[0].cells[0]);
  if (is_note || total.search(first) || (below_numbers && statistic.search(first))) return;
  if (names_in(row) == names_) return;
  if (row.cells.size() > names_.size()) {
    throw UsageError(
        "{}, line {}: it has {} cells, and the header {}. Quote the cells that hold a separator.",
        file_, row.line, row.cells.size(), names_.size());
  }
  if ((rows_.size() + 1) * names_.size() > most_cells) {
    throw UsageError(
        "{} has more than {} million cells, which is the most. Keep fewer rows or columns.", file_,
        most_cells / 1'000'000);
  }
  row.cells.resize(names_.size());
  for (const std::string& cell : row.cells) {
    if (!decimal_mark_) decimal_mark_ = decimal_mark_of(cell);
  }
  rows_.push_back(std::move(row));
}

std::optional<double> Sheet::number(const Row& row, size_t column) const {
  static const Pattern missing(R"((?i)\A(|-|\?|#?n/?a|nan|null|none)\z)");
  static const Pattern by_commas(R"(\A[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\z)");
  static const Pattern by_points(R"(\A[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?\z)");
  std::string cell = row.cells[column];
  if (missing.search(cell)) return NAN;
  if (cell.ends_with('%')) cell = std::string(trim(cell.substr(0, cell.size() - 1)));
  if (!decimal_mark_ && by_commas.search(cell)) {
    throw UsageError(
        "{}, line {}: the comma in {} may mark decimals or thousands. Write numbers as 1234.5.",
        file_, row.line, cell);
  }
  const bool comma = decimal_mark_of(cell).or_else([&] { return decimal_mark_; }) == ',';
  if ((comma ? by_points : by_commas).search(cell)) std::erase(cell, comma ? '.' : ',');
  if (comma) std::ranges::replace(cell, ',', '.');
  const std::optional<double> value = parse_number(cell);
  return value && !std::isfinite(*value) ? NAN : value;
}

}  // namespace leanwatt::jobs

#include "jobs/reporting/sheet.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "energy/kernel_files.h"
#include "jobs/tuning/pattern.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t most_bytes = 100'000'000;
constexpr size_t rows_before_header = 50;

/// The first `most` rows that are neither empty nor comments, as RFC 4180 quotes them. A quote
/// that is never closed is taken as text.
std::vector<Sheet::Row> parse(std::string_view text, char separator, size_t most) {
  static const Pattern quoted(R"re(\A *"((?:[^"]++|"")*+)" *+(?=[,;\t|\r\n]|\z))re");
  const std::string ends{separator, '\r', '\n'};
  std::vector<Sheet::Row> rows;
  Sheet::Row row{.line = 1};
  for (size_t line = 1; rows.size() < most;) {
    std::string cell;
    if (const auto match = quoted.search(text)) {
      const std::string_view inside = *(*match)[1];
      for (size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) cell += inside[at];
      line += std::ranges::count(inside, '\n');
      text.remove_prefix((*match)[0]->size());
    }
    const size_t end = std::min(text.find_first_of(ends), text.size());
    row.cells.emplace_back(trim(cell.append(text.substr(0, end))));
    const bool last = end == text.size();
    if (last || text[end] != separator) {
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty() && !row.cells[0].starts_with("# ")) rows.push_back(std::move(row));
      row = {.line = ++line};
    }
    if (last) break;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return rows;
}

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
  std::optional<std::string> text = energy::read_text(file_, most_bytes);
  if (!text) throw UsageError("{} cannot be read: {}.", file_, std::strerror(errno));
  if (text->size() >= most_bytes) throw UsageError("{} is over 100 MB. Keep fewer rows.", file_);
  if (text->contains('\0')) throw UsageError("{} is not UTF-8 text. Save it as CSV UTF-8.", file_);
  if (text->starts_with("\ufeff")) text->erase(0, 3);
  std::pair<ptrdiff_t, size_t> best;
  char separator = ',';
  size_t header = 0;
  for (const char candidate : {',', ';', '\t', '|'}) {
    const std::vector<Row> first = parse(*text, candidate, rows_before_header);
    for (size_t index = 0; index < first.size(); ++index) {
      std::vector<std::string> names = names_in(first[index]);
      const std::pair fit(std::ranges::count_if(names, is_known), names.size());
      if (fit.first == 0 || fit <= best) continue;
      std::tie(best, separator, header, names_) = std::tuple(fit, candidate, index, names);
    }
  }
  if (names_.empty()) return;
  std::vector<Row> rows = parse(*text, separator, SIZE_MAX);
  rows.erase(rows.begin(), rows.begin() + static_cast<ptrdiff_t>(header) + 1);
  keep(std::move(rows));
}

void Sheet::keep(std::vector<Row> rows) {
  static const Pattern total(R"((?i)\A(grand |sub)?totals?\b)");
  // These may also be a parameter's values, but not in a column of numbers.
  static const Pattern statistic(R"((?i)\A(sum|mean|average|median)\b)");
  for (Row& row : rows) {
    const std::string& first = row.cells[0];
    const bool is_note = row.cells.size() == 1 && names_.size() > 1 && !parse_number(first);
    const bool below_numbers = !rows_.empty() && parse_number(rows_[0].cells[0]);
    if (is_note || total.search(first) || (below_numbers && statistic.search(first))) continue;
    if (names_in(row) == names_) continue;
    if (row.cells.size() > names_.size()) {
      throw UsageError(
          "{}, line {}: it has {} cells, and the header {}. Quote the cells that hold a separator.",
          file_, row.line, row.cells.size(), names_.size());
    }
    row.cells.resize(names_.size());
    for (const std::string& cell : row.cells) {
      if (!decimal_mark_) decimal_mark_ = decimal_mark_of(cell);
    }
    rows_.push_back(std::move(row));
  }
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

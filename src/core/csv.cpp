#include "core/csv.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt {
namespace {

constexpr size_t most_columns = 16384;

/// "-5", "+1,234.5" and "-3 %", but not "-inf" or "-1-2".
bool is_signed_number(std::string_view text) {
  std::string digits(text.substr(1));
  std::erase(digits, ',');
  if (digits.ends_with('%')) digits.pop_back();
  const bool starts_well = !digits.empty() && std::string_view(".0123456789").contains(digits[0]);
  return starts_well && parse_number(digits);
}

bool runs_as_formula(std::string_view cell) {
  const std::string_view text = trim(cell);
  if (text.size() < 2) return false;
  if (text[0] == '+' || text[0] == '-') return !is_signed_number(text);
  return text[0] == '=' || text[0] == '@';
}

}  // namespace

std::string read_csv_text(const std::filesystem::path& file, size_t most_megabytes) {
  const std::string name = file.string();
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  for (std::array<char, 16384> block; stream;) {
    text.append(block.data(), stream.read(block.data(), block.size()).gcount());
    if (text.size() > most_megabytes * 1'000'000) {
      throw UsageError("{} is over {} MB. Keep fewer rows.", name, most_megabytes);
    }
  }
  if (!stream.eof()) throw UsageError("{} cannot be read: {}.", name, std::strerror(errno));
  if (text.contains('\0')) throw UsageError("{} is not UTF-8 text. Save it as CSV UTF-8.", name);
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  return text;
}

/// What the quotes around the next cell hold. If there are none, it takes nothing.
std::string CsvReader::take_quoted() {
  const auto past_spaces = [&](size_t from) {
    return std::min(rest_.find_first_not_of(' ', from), rest_.size());
  };
  const size_t open = past_spaces(0);
  if (!rest_.substr(open).starts_with('"')) return {};
  std::string text;
  for (size_t at = open + 1; at < rest_.size(); ++at) {
    const bool is_quote = rest_[at] == '"';
    if (is_quote) ++at;
    if (!is_quote || rest_.substr(at).starts_with('"')) {
      text += rest_[at];
      continue;
    }
    const std::string_view after = rest_.substr(past_spaces(at));
    if (!after.empty() && !std::string_view(",;\t|\r\n").contains(after[0])) break;
    line_ += std::ranges::count(text, '\n');
    rest_ = after;
    return text;
  }
  return {};
}

std::optional<CsvRow> CsvReader::next() {
  const std::string ends{separator_, '\r', '\n'};
  while (!rest_.empty()) {
    CsvRow row{line_};
    for (bool has_more = true; has_more;) {
      if (row.cells.size() == most_columns) {
        throw UsageError("{}, line {}: a table may have {} columns at most. Leave some out.", file_,
                         row.line, most_columns);
      }
      std::string cell = take_quoted();
      const size_t end = std::min(rest_.find_first_of(ends), rest_.size());
      row.cells.emplace_back(trim(cell.append(rest_.substr(0, end))));
      rest_.remove_prefix(end);
      has_more = rest_.starts_with(separator_);
      if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    }
    ++line_;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty() && !row.cells[0].starts_with("# ")) return row;
  }
  return std::nullopt;
}

bool append_csv_cell(std::string& line, std::string_view text, char separator) {
  const bool for_spreadsheets = separator == ',';
  // Excel splits a CSV at semicolons in many countries.
  const bool is_quoted = std::ranges::any_of(text, [&](char c) {
    return c == separator || c == '"' || c == '\n' || c == '\r' || c == '\t' ||
           (for_spreadsheets && c == ';');
  });
  const bool is_formula = for_spreadsheets && runs_as_formula(text);
  if (is_quoted) line += '"';
  if (is_formula) line += '\'';
  for (size_t quote = text.find('"'); quote != text.npos; quote = text.find('"')) {
    (line += text.substr(0, quote + 1)) += '"';
    text.remove_prefix(quote + 1);
  }
  line += text;
  if (is_quoted) line += '"';
  return is_formula;
}

}  // namespace leanwatt

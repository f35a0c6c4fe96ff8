#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Small CSV files of figures, for the light half. Tables of texts are read by src/data.

namespace leanwatt {

inline constexpr std::array csv_separators{',', ';', '\t', '|'};

/// A UTF-8 file's text, without its byte-order mark. Throws UsageError.
std::string read_csv_text(const std::filesystem::path& file, size_t most_megabytes);

struct CsvRow {
  /// Where it starts, from 1.
  size_t line = 0;
  /// Without outer white space, and without the empty ones at the end.
  std::vector<std::string> cells;
};

/// Gives rows as RFC 4180 quotes them. A quote that does not enclose a cell is taken as text.
class CsvReader {
 public:
  /// `text` must outlive it. `file` is its name in messages.
  CsvReader(std::string file, std::string_view text, char separator)
      : file_(std::move(file)), rest_(text), separator_(separator) {}

  /// The next row that is neither empty nor a comment, which starts with "# ". Throws
  /// UsageError for one that is wider than a spreadsheet.
  std::optional<CsvRow> next();

 private:
  std::string take_quoted();

  std::string file_;
  std::string_view rest_;
  char separator_;
  size_t line_ = 1;
};

/// Appends `text` as a cell, quoted if need be. With commas the file is for spreadsheets, so text
/// that they would run as a formula gets an apostrophe first. True if it did.
bool append_csv_cell(std::string& line, std::string_view text, char separator);

}  // namespace leanwatt

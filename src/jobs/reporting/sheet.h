#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/csv.h"

namespace leanwatt::jobs {

/// A CSV file of figures.
class Sheet {
 public:
  /// It has a cell for each name.
  using Row = CsvRow;

  /// The header is the row that has the most names that `is_known`, so titles may stand above it.
  /// Empty rows, comments, repeated headers and rows of totals are left out. Throws UsageError.
  Sheet(const std::filesystem::path& file, const std::function<bool(std::string_view)>& is_known);

  /// As column_name() spells them. None if no row has a known name.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// The number in a cell, NaN if it is marked as missing, and nothing if it holds text. Throws
  /// UsageError for one like 1,234 where the file does not show which mark is its decimal one.
  [[nodiscard]] std::optional<double> number(const Row& row, size_t column) const;

 private:
  void keep(Row row);

  std::string file_;
  std::vector<std::string> names_;
  std::vector<Row> rows_;
  std::optional<char> decimal_mark_;
};

/// In lower case, with one underscore between words: "energy_wh" for "Energy (Wh)".
std::string column_name(std::string_view heading);

}  // namespace leanwatt::jobs

#pragma once

#include "data/table.h"

namespace leanwatt::data {

/// Which columns of a table hold its texts and labels.
class Roles {
 public:
  /// Takes the columns that `options` name, and finds the others where that is clear. Throws
  /// UsageError only for a named column that the table lacks.
  Roles(const Table& table, const TableOptions& options);

  /// Empty if it is not clear.
  [[nodiscard]] const std::vector<size_t>& text_columns() const { return text_; }
  [[nodiscard]] std::optional<size_t> label_column() const { return label_; }
  /// For people: the columns, and the option that picks one of them.
  [[nodiscard]] std::string why_no_text() const;
  [[nodiscard]] std::string why_no_label() const;

  /// The stripped cells of the text columns, joined by spaces. Empty if the row has no text.
  [[nodiscard]] std::string text(const Row& row) const;
  /// Stripped. Empty if the row has none.
  [[nodiscard]] std::string_view label(const Row& row) const;

 private:
  [[nodiscard]] std::string_view value(const Cell& cell) const;

  std::string file_;
  std::string listing_;
  std::vector<size_t> text_;
  std::optional<size_t> label_;
  std::vector<std::string> missing_;
};

/// The one column that `said` names, exactly, or in another case or spacing.
std::optional<size_t> find_named_column(const Table& table, const std::string& said);

/// The same, or by its number from 1. Throws UsageError, which names the option `flag`.
size_t named_column(const Table& table, std::string_view flag, const std::string& said);

/// For people: "column 2 ('title') and column 3".
std::string column_titles(const Table& table, const std::vector<size_t>& columns);

/// For people: a line a column, with an example of its values.
std::string list_columns(const Table& table);

}  // namespace leanwatt::data

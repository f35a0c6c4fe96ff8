#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "data/row.h"

namespace leanwatt::data {

/// What the user said about a table. Whatever is left empty is found from the file.
struct TableOptions {
  /// Columns, by name or by number from 1. Several text columns are joined.
  std::vector<std::string> text;
  std::optional<std::string> label;
  /// Values that stand for no text or no label, such as "NA".
  std::vector<std::string> missing;
  std::optional<std::string> encoding;
  /// By name or by number from 1.
  std::optional<std::string> sheet;
  /// One character, or "tab", "space" or "none".
  std::optional<std::string> separator;
  /// "double", "single", "backslash", "loose" or "none".
  std::optional<std::string> quote;
  /// "yes" or "no".
  std::optional<std::string> header;
  /// Lines above the table.
  std::optional<int> skip;
  /// What to do with rows of another width: "pad" or "join".
  std::optional<std::string> ragged;
};

/// A file that has been read through once and found sound. It holds no rows itself.
struct Table {
  std::filesystem::path file;
  /// For people: "separated by commas, with a header".
  std::string format;
  std::vector<Column> columns;
  size_t rows = 0;
  /// For people: every line that is not a row, and every row that was mended.
  std::vector<std::string> notes;
  /// It is a workbook, has a byte-order mark, or is not in UTF-8.
  bool is_from_excel = false;
  /// Starts a pass over the rows, each of which has one cell a column.
  std::function<std::unique_ptr<RowSource>()> read;
};

/// Opens CSV and its kin, JSON Lines, Parquet, xlsx or one text a line, telling them apart by their
/// content. Text may be gzipped. Throws UsageError for a file that is broken or ambiguous.
Table open_table(const std::filesystem::path& file, const TableOptions& options);

/// The file's extension in lower case, before any ".gz": ".csv".
std::string format_extension(const std::filesystem::path& file);

}  // namespace leanwatt::data

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrow {
class Field;
class RecordBatch;
}  // namespace arrow

namespace leanwatt::data {

inline constexpr size_t max_columns = 16'384;
inline constexpr size_t max_row_bytes = 16 << 20;

/// What a file said that a value is. Everything in a CSV is text.
enum class Kind : uint8_t {
  null,
  text,
  integer,  ///< Fits 64 bits.
  real,
  boolean,  ///< "true" or "false".
  date,     ///< ISO 8601, with or without a time.
  json,     ///< A list, an object or a huge integer, as JSON.
};

/// One value, spelt in UTF-8.
struct Cell {
  std::string text;
  Kind kind = Kind::null;
};

/// The cell of a number as JSON spells it.
Cell number_cell(std::string_view spelling);

struct Row {
  std::vector<Cell> cells;
  /// Where it starts in its file, from 1: a line of text, or a row of a sheet or of Parquet.
  size_t line = 0;
  /// Where Parquet stored it, so that a Parquet writer can take its values over unchanged.
  std::shared_ptr<arrow::RecordBatch> batch;
  int64_t index_in_batch = 0;
};

/// What the values of a column are like. Cells of white space alone do not count.
struct Profile {
  static constexpr size_t most_distinct = 1000;

  size_t filled = 0;
  size_t numbers = 0;
  /// Letter case aside. Counting stops at `most_distinct`.
  size_t distinct = 0;
  /// Of the first thousand values.
  double mean_words = 0;
  /// In UTF-16 units, as a spreadsheet counts. Below 10,000 it may be given in bytes.
  size_t longest = 0;
  std::string example;
  /// How often each stripped value occurs, as long as the values are few and short.
  std::optional<std::map<std::string, size_t, std::less<>>> counts;
};

struct Column {
  /// As the file has it. Empty if it has none.
  std::string name;
  /// The kind of all its values but nulls; text if they differ.
  Kind kind = Kind::text;
  Profile profile;
  /// Its type in the Parquet file that it came from. Such columns come first, in that file's order.
  std::shared_ptr<arrow::Field> stored;
};

/// One pass over the rows of a file. Use from one thread at a time.
class RowSource {
 public:
  virtual ~RowSource() = default;
  /// Overwrites `row`, reusing its memory. False at the end. Throws UsageError for a bad file.
  virtual bool next(Row& row) = 0;
  /// The columns that have been named so far.
  [[nodiscard]] virtual std::vector<Column> columns() const { return {}; }
  /// For people: what has been left out or mended so far.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

}  // namespace leanwatt::data

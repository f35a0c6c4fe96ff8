#pragma once

#include <filesystem>

#include "data/row.h"

namespace leanwatt::data {

/// Streams rows into a file that appears only when it is finished. CSV is made for Excel; every
/// other format holds the values exactly.
class TableWriter {
 public:
  virtual ~TableWriter() = default;
  /// `row` has one cell a column.
  virtual void write(const Row& row) = 0;
  /// Gives what the user must be told.
  virtual std::vector<std::string> finish() = 0;
};

/// The format follows the name: .csv, .tsv or .jsonl, each with or without .gz, .parquet or .xlsx.
/// Throws UsageError for another name, or if the format cannot hold `rows` rows of these columns.
/// A `marked` CSV starts with a byte-order mark, which Excel needs and many programs trip over.
std::unique_ptr<TableWriter> create_table(const std::filesystem::path& file,
                                          std::vector<Column> columns, size_t rows, bool marked);

/// Throws UsageError if `output` is the file `input`, under whatever name.
void protect_input(const std::filesystem::path& input, const std::filesystem::path& output);

/// Appends a column named `wanted`, or else the first of wanted_2, wanted_3 and so on that no
/// column has in any letter case.
void add_column(std::vector<Column>& columns, const std::string& wanted, Kind kind);

}  // namespace leanwatt::data

#include "data/write/writer.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "data/table.h"
#include "data/unicode.h"
#include "data/write/formats.h"

namespace leanwatt::data {
namespace {

std::string unused_name(const std::vector<Column>& columns, const std::string& wanted) {
  std::string name = wanted;
  const auto folded = [](const Column& column) { return fold(column.name); };
  for (int number = 2; std::ranges::contains(columns, fold(name), folded); ++number) {
    name = fmt::format("{}_{}", wanted, number);
  }
  return name;
}

/// For formats that know a column only by its name.
std::vector<Column> with_distinct_names(std::vector<Column> columns) {
  std::set<std::string> taken;
  for (size_t i = 0; i < columns.size(); ++i) {
    std::string& name = columns[i].name;
    if (name.empty()) name = unused_name(columns, fmt::format("column_{}", i + 1));
    if (taken.contains(name)) name = unused_name(columns, name);
    taken.insert(name);
  }
  return columns;
}

}  // namespace

Row header_row(const std::vector<Column>& columns) {
  Row row;
  for (const Column& column : columns) row.cells.push_back({column.name, Kind::text});
  return row;
}

bool is_named_gzip(const std::filesystem::path& file) {
  return lower(file.extension().string()) == ".gz";
}

void add_column(std::vector<Column>& columns, const std::string& wanted, Kind kind) {
  columns.push_back({unused_name(columns, wanted), kind});
}

void protect_input(const std::filesystem::path& input, const std::filesystem::path& output) {
  if (std::error_code missing; std::filesystem::equivalent(input, output, missing)) {
    throw UsageError("{} is the input, which is never overwritten. Choose another name.",
                     output.string());
  }
}

std::unique_ptr<TableWriter> create_table(const std::filesystem::path& file,
                                          std::vector<Column> columns, size_t rows, bool marked) {
  const std::string extension = format_extension(file);
  if (extension == ".csv") return create_delimited(file, columns, ',', marked);
  if (extension == ".tsv") return create_delimited(file, columns, '\t', false);
  if (extension == ".jsonl" || extension == ".ndjson") {
    return create_json(file, with_distinct_names(std::move(columns)));
  }
  if (!is_named_gzip(file)) {
    if (extension == ".xlsx") return create_xlsx(file, columns, rows);
    if (extension == ".parquet") {
      return create_parquet(file, with_distinct_names(std::move(columns)));
    }
  }
  throw UsageError(
      "{}: the name must end in .csv, .tsv, .jsonl, .parquet or .xlsx, which says the format. The "
      "first three may be followed by .gz.",
      file.string());
}

}  // namespace leanwatt::data

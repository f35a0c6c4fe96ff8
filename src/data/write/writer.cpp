#include "data/write/writer.h"

#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "data/table.h"
#include "data/unicode.h"
#include "data/write/formats.h"

namespace leanwatt::data {
namespace {

/// Gives out names that no column has, letter case aside.
class UnusedNames {
 public:
  explicit UnusedNames(const std::vector<Column>& columns) {
    for (const Column& column : columns) last_numbers_.emplace(fold(column.name), 1);
  }

  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!last_numbers_.emplace(fold(name), 1).second) {
      name = fmt::format("{}_{}", wanted, ++last_numbers_[fold(wanted)]);
    }
    return name;
  }

 private:
  /// For each name in use, the last number that was put after it.
  std::map<std::string, int> last_numbers_;
};

/// For formats that know a column only by its name.
std::vector<Column> with_distinct_names(std::vector<Column> columns) {
  UnusedNames unused(columns);
  std::set<std::string> taken;
  for (size_t i = 0; i < columns.size(); ++i) {
    std::string& name = columns[i].name;
    if (name.empty()) name = unused.take(fmt::format("column_{}", i + 1));
    if (taken.contains(name)) name = unused.take(name);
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
  columns.push_back({UnusedNames(columns).take(wanted), kind});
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

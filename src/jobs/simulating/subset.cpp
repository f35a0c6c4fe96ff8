#include "jobs/simulating/subset.h"

#include <map>

#include "data/write/writer.h"
#include "jobs/modelling/chunks.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using data::Kind;

/// The rows that have a mark, which becomes their last cell.
void write_marked(const data::Dataset& dataset, const std::map<size_t, std::string>& marks,
                  const std::string& column, Kind kind, const fs::path& out, Watcher& watcher) {
  std::vector<data::Column> columns = columns_of(dataset);
  data::add_column(columns, column, kind);
  const auto writer = data::create_table(out, columns, marks.size(), dataset.table().is_from_excel);
  size_t index = 0;
  each_chunk(dataset, 0, watcher, [&](Chunk& chunk) {
    for (data::Row& row : chunk.rows) {
      const auto mark = marks.find(index++);
      if (mark == marks.end()) continue;
      row.cells.push_back({mark->second, kind});
      writer->write(row);
    }
  });
  for (const std::string& note : writer->finish()) watcher.note(note);
}

}  // namespace

void check_subset(const data::Dataset& dataset, const fs::path& out) {
  data::protect_input(dataset.path(), out);
  data::create_table(out, columns_of(dataset), 1, false);
}

void write_subset(const data::Dataset& dataset, const Split& split, const Course& course,
                  const fs::path& out, Watcher& watcher) {
  std::map<size_t, std::string> rounds;
  for (size_t i = 0; i < course.rounds.size(); ++i) {
    for (const size_t item : course.rounds[i].chosen)
      rounds[split.pool_rows[item]] = std::to_string(i + 1);
  }
  write_marked(dataset, rounds, "round", Kind::integer, out, watcher);
}

void write_split(const data::Dataset& dataset, const Split& split, const fs::path& out,
                 Watcher& watcher) {
  std::map<size_t, std::string> parts;
  for (const size_t row : split.pool_rows) parts[row] = "pool";
  for (const size_t row : split.test_rows) parts[row] = "test";
  write_marked(dataset, parts, "part", Kind::text, out, watcher);
}

}  // namespace leanwatt::jobs

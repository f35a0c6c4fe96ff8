#include "jobs/simulating/subset.h"

#include <map>

#include "data/write/writer.h"
#include "jobs/modelling/chunks.h"

namespace leanwatt::jobs {
namespace {

std::unique_ptr<data::TableWriter> open_subset(const data::Dataset& dataset,
                                               const std::filesystem::path& out, size_t rows) {
  std::vector<data::Column> columns = columns_of(dataset);
  data::add_column(columns, "round", data::Kind::integer);
  return data::create_table(out, columns, rows, dataset.table().is_from_excel);
}

}  // namespace

void check_subset(const data::Dataset& dataset, const std::filesystem::path& out) {
  data::protect_input(dataset.path(), out);
  open_subset(dataset, out, 1);
}

void write_subset(const data::Dataset& dataset, const Split& split, const Course& course,
                  const std::filesystem::path& out, Watcher& watcher) {
  std::map<size_t, size_t> rounds;
  for (size_t i = 0; i < course.rounds.size(); ++i) {
    for (const size_t item : course.rounds[i].chosen) rounds[split.rows[item]] = i + 1;
  }
  const auto writer = open_subset(dataset, out, rounds.size());
  size_t index = 0;
  each_chunk(dataset, 0, watcher, [&](Chunk& chunk) {
    for (data::Row& row : chunk.rows) {
      const auto round = rounds.find(index++);
      if (round == rounds.end()) continue;
      row.cells.push_back({std::to_string(round->second), data::Kind::integer});
      writer->write(row);
    }
  });
  for (const std::string& note : writer->finish()) watcher.note(note);
}

}  // namespace leanwatt::jobs

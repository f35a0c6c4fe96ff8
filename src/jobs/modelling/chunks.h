#pragma once

#include "data/dataset.h"
#include "jobs/modelling/watcher.h"

namespace leanwatt::jobs {

/// Consecutive rows of a data set, few enough to hold in memory.
struct Chunk {
  /// With a cell for each of columns_of().
  std::span<data::Row> rows;
  /// What a model takes of them. A row without a text has no example.
  data::Examples examples;
  /// For each row, the position of its example.
  std::vector<std::optional<size_t>> example_of;
  /// For each row. Empty where it has none.
  std::vector<std::string> labels;
};

/// A table's columns, which get names if it has no header. For images: `image`, and `label` if any
/// has one.
std::vector<data::Column> columns_of(const data::Dataset& dataset);

/// Visits all rows in order, and may change them. Images become squares of `side`.
void each_chunk(const data::Dataset& dataset, int side, Watcher& watcher,
                const std::function<void(Chunk&)>& visit);

/// The cell of a model's number, in the fewest digits that give it back.
data::Cell float_cell(float value);

}  // namespace leanwatt::jobs

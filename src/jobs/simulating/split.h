#pragma once

#include "data/dataset.h"
#include "jobs/modelling/watcher.h"

namespace leanwatt::jobs {

/// Labelled texts, parted into a pool and a test set.
struct Split {
  std::vector<std::string> classes;
  data::Examples pool;
  /// In a random order.
  data::Examples test;
  /// The table's row of each of their texts, from 0.
  std::vector<size_t> pool_rows;
  std::vector<size_t> test_rows;

  /// A hash of all the texts and labels.
  [[nodiscard]] uint64_t digest() const;
};

/// 70 to 30 within each class, of a sample of `most_rows`. Texts that differ only in letter case,
/// spacing or punctuation stay on one side. Throws UsageError.
Split split_table(const data::Dataset& dataset, size_t most_rows, uint64_t seed, Watcher& watcher);

data::Examples pick(const data::Examples& examples, std::span<const size_t> items);

}  // namespace leanwatt::jobs

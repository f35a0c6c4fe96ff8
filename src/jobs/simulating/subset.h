#pragma once

#include "jobs/active/rounds.h"
#include "jobs/simulating/split.h"

namespace leanwatt::jobs {

/// Throws UsageError if `out` could not take the subset, before any work is done for it.
void check_subset(const data::Dataset& dataset, const std::filesystem::path& out);

/// Writes the table's rows that `course` chose, in the table's order, with their round added.
void write_subset(const data::Dataset& dataset, const Split& split, const Course& course,
                  const std::filesystem::path& out, Watcher& watcher);

}  // namespace leanwatt::jobs

#pragma once

#include "jobs/active/rounds.h"
#include "jobs/simulating/split.h"

// Each writes rows of the user's table, in its order and with one more column.

namespace leanwatt::jobs {

/// Throws UsageError if `out` could not take them, before any work is done for it.
void check_subset(const data::Dataset& dataset, const std::filesystem::path& out);

/// The rows that `course` chose, with their `round`.
void write_subset(const data::Dataset& dataset, const Split& split, const Course& course,
                  const std::filesystem::path& out, Watcher& watcher);

/// The rows in use, with their `part`: pool or test.
void write_split(const data::Dataset& dataset, const Split& split, const std::filesystem::path& out,
                 Watcher& watcher);

}  // namespace leanwatt::jobs

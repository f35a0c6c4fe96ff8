#pragma once

#include "jobs/measure/bill.h"
#include "jobs/modelling/watcher.h"
#include "jobs/simulating/options.h"

namespace leanwatt::jobs {

/// Is told that an arm's repeat, counted from 1, is about to run, or `is_stored` and need not.
using OnCourse = std::function<void(std::string_view arm, int repeat, bool is_stored)>;

struct Simulated {
  std::string name;
  /// Of this run alone.
  Bill bill;
  /// Empty if it was interrupted.
  std::optional<std::filesystem::path> subset;
};

/// Runs what the ledger does not have yet of a simulation, as one run, and writes the subset. Gives
/// what there is so far if `watcher` throws Interrupted. Throws UsageError.
Simulated simulate(SimulateOptions options, Watcher& watcher, const OnCourse& on_course);

}  // namespace leanwatt::jobs

#pragma once

#include "jobs/modelling/trained.h"

// What `leanwatt tune --model` runs. The tuner meters both.

namespace leanwatt::jobs {

/// Checks the data and the model, and gives what a study takes by default: `params`, `max_epochs`
/// and `metric`, with the `training_type` for its model card. `out` is where it will save.
Json plan_study(const TrainOptions& options, const std::optional<std::filesystem::path>& out,
                Watcher& watcher);

/// One stretch of a trial.
struct Stretch {
  /// The trial's folder. Training goes on from what it holds.
  std::filesystem::path checkpoint;
  /// The epoch to pause after.
  int until = 0;
  /// Saves the model there at the end, in place of a checkpoint.
  std::optional<std::filesystem::path> out;
};

/// `watcher` hears of the last epoch only once its checkpoint is on disk.
void run_trial(const TrainOptions& options, const Stretch& stretch, Watcher& watcher);

}  // namespace leanwatt::jobs

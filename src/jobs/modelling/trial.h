#pragma once

#include "jobs/modelling/lesson.h"

namespace leanwatt::jobs {

/// One stretch of a trial.
struct Stretch {
  /// The trial's folder. Training goes on from what it holds.
  std::filesystem::path checkpoint;
  /// The epoch to pause after.
  int until = 0;
  /// Saves the model there at the end, in place of a checkpoint.
  std::optional<std::filesystem::path> out;
};

/// Trains for `leanwatt tune --model`, which does the metering. `watcher` hears of the last epoch
/// only once its checkpoint is on disk.
void run_trial(const TrainOptions& options, const Stretch& stretch, Watcher& watcher);

}  // namespace leanwatt::jobs

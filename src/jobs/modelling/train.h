#pragma once

#include "jobs/measure/meter.h"
#include "jobs/modelling/trained.h"

namespace leanwatt::jobs {

/// Trains one epoch, validates, and tells `watcher` how far it is.
Epoch run_epoch(models::Trainer& trainer, int number, const Lesson& lesson, Watcher& watcher);

/// Trains a model and saves it in the folder `out`, which is left as it was if this throws. The
/// last epoch is kept, unless an earlier one validated clearly better. A run that the user left to
/// the defaults is tried once more, more gently, if it collapses. With `until`, it ends after that
/// epoch of the schedule. Stops `meter`.
Trained train(const TrainOptions& options, const std::filesystem::path& out, Meter& meter,
              Watcher& watcher, std::optional<int> until = {});
/// The same from examples in memory.
Trained train(const Lesson& lesson, const models::Recipe& recipe, const std::filesystem::path& out,
              Meter& meter, Watcher& watcher, std::optional<int> until = {});

}  // namespace leanwatt::jobs

#pragma once

#include "jobs/modelling/lesson.h"

namespace leanwatt::jobs {

/// prepare_lesson, and UsageError if that leaves nothing to validate on.
Lesson prepare_for_tuning(const TrainOptions& options, Watcher& watcher);

/// Checks the data, the model and the folder `out` for a study, and gives what that takes by
/// default: `params`, `max_epochs` and `metric`; in `start`, each parameter's value nearest to the
/// model's own default; and the `training_type` for its model card.
Json plan_study(const TrainOptions& options, const std::optional<std::filesystem::path>& out,
                Watcher& watcher);

}  // namespace leanwatt::jobs

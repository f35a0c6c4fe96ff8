#pragma once

#include <optional>
#include <vector>

#include "tune/history.h"

namespace leanwatt::tune {

/// What a typical trial costs, in joules: medians over the latest trials that show it.
struct Costs {
  /// Before its first epoch.
  double startup = 0;
  /// Before the first epoch after a pause.
  double resume = 0;
  double epoch = 0;
  /// Some trial has told start-up and epochs apart. Until then, all counts as epochs.
  bool known = false;
};

Costs typical_costs(const History& history);

/// What one more epoch of this trial costs. Empty until it has trained past its start-up.
std::optional<double> epoch_cost(const History& history, TrialId trial);

/// The mean cost of a full training, start-up included, over the first trials that show it.
std::optional<double> training_cost(const History& history);

/// The lower of the two middle values, or 0 for none.
double median(std::vector<double> values);

}  // namespace leanwatt::tune

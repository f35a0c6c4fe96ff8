#pragma once

#include <limits>
#include <utility>

#include "tune/history.h"

namespace leanwatt::tune {

/// A trial's place among others: the lower rank first, and of equals the older trial.
using Entry = std::pair<double, TrialId>;

/// Ranks trials at one epoch, as the study's goal asks: by score, or for `green` by energy.
class Judge {
 public:
  static constexpr double failure = std::numeric_limits<double>::infinity();

  explicit Judge(int epoch) : epoch_(epoch) {}

  [[nodiscard]] int epoch() const { return epoch_; }

  /// The trial has reached this epoch, or never will.
  [[nodiscard]] bool ready(const History& history, TrialId trial) const;

  /// Lets a trial's score count towards what `green` calls having learnt nothing.
  void note(const History& history, TrialId trial);

  /// Lower is better. A trial that ended sooner is ranked as it ended. The trial is noted too.
  double rank(const History& history, TrialId trial);

 private:
  int epoch_;
  double best_ = -failure;
  double worst_ = failure;
};

}  // namespace leanwatt::tune

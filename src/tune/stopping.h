#pragma once

#include <limits>
#include <optional>

#include "tune/history.h"
#include "tune/study.h"

namespace leanwatt::tune {

/// The budget in force: the user's, or else the default one once it can be priced.
std::optional<Joules> budget_of(const History& history);

/// Watches for the ends that do not depend on the algorithm: budget, target and convergence.
class Stopping {
 public:
  /// Call after each change of a trial.
  void observe(const History& history, TrialId trial);

  [[nodiscard]] std::optional<Study::End> reached(const History& history) const;

 private:
  bool on_target_ = false;
  /// The last merit to beat its forerunner by more than the tolerance, and the work
  /// that had been done by then.
  double record_ = -std::numeric_limits<double>::max() / 2;
  Stretch at_record_;
};

}  // namespace leanwatt::tune

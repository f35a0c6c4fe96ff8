#pragma once

#include <optional>

#include "tune/cost_model.h"
#include "tune/evidence.h"

namespace leanwatt::tune {

/// How far `auto` trains a trial before it looks again. Each look is an epoch, or Job::open_end.
class Pace {
 public:
  Pace(const History& history, const Evidence& evidence) : history_(history), evidence_(evidence) {}

  /// The search has fitted its model once more.
  void count_plan() {
    if (plans_++ == 0) unplanned_ = history_.thinking();
  }
  [[nodiscard]] int64_t plans() const { return plans_; }

  /// The first trials are spread out, not chosen: more of them where a first look is a small part
  /// of a training.
  [[nodiscard]] bool opening() const;
  /// The first two trials run a second epoch, which tells start-up and training apart.
  [[nodiscard]] int opening_look() const;
  [[nodiscard]] int first_look(const Price& price) const;
  [[nodiscard]] int next_look(TrialId trial, const Price& price) const;
  /// Without the model: a trial goes on while few others did better at its epoch.
  [[nodiscard]] std::optional<int> extend_by_rank(TrialId trial) const;

 private:
  /// The fewest epochs that are worth the overhead of a job.
  [[nodiscard]] double least_epochs(const Price& price) const;
  /// Near the last epoch, it goes all the way.
  [[nodiscard]] int look_at(double epoch) const;

  const History& history_;
  const Evidence& evidence_;
  int64_t plans_ = 0;
  /// The thinking that came before the first plan, in an earlier run of the study.
  Joules unplanned_;
};

}  // namespace leanwatt::tune

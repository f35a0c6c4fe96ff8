#include "tune/judge.h"

#include <algorithm>
#include <cmath>

namespace leanwatt::tune {
namespace {

/// Puts a trial behind any other's energy, in joules.
constexpr double handicap = 1e15;

bool failed(const History& history, TrialId trial) {
  return history.trial(trial).state == Trial::State::failed || history.trial(trial).reports.empty();
}

/// The energy at a report, or where trials differ in their epochs, that of the whole at this pace.
double energy_at(const History& history, const Trial& trial, const Report& report) {
  if (!history.space().epochs_parameter()) return report.energy.value;
  return report.energy.value / report.epoch * history.last_epoch(trial.config);
}

}  // namespace

bool Judge::ready(const History& history, TrialId trial) const {
  return history.over(trial) || history.reached(trial) >= epoch_;
}

void Judge::note(const History& history, TrialId trial) {
  if (failed(history, trial)) return;
  const double merit = history.progress(trial).merits[history.report_at(trial, epoch_)];
  best_ = std::max(best_, merit);
  worst_ = std::min(worst_, merit);
}

double Judge::rank(const History& history, TrialId trial) {
  if (failed(history, trial)) return failure;
  const size_t index = history.report_at(trial, epoch_);
  const double merit = history.progress(trial).merits[index];
  if (history.options().goal != Goal::green) return -merit;
  note(history, trial);
  const bool learnt_nothing =
      merit < std::lerp(worst_, best_, 0.25) && merit < best_ - 0.25 * std::abs(best_);
  const Trial& ranked = history.trial(trial);
  return energy_at(history, ranked, ranked.reports[index]) + (learnt_nothing ? handicap : 0);
}

}  // namespace leanwatt::tune

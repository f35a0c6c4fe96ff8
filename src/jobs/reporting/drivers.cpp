#include "jobs/reporting/drivers.h"

#include <algorithm>

#include "stats/importance.h"
#include "stats/ranks.h"
#include "stats/summary.h"
#include "tune/axis.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t fewest_trials = 10;

/// What a trial typically spends before its first epoch.
Joules start_up(const tune::Study& study) {
  std::vector<double> extras;
  for (const tune::Trial& trial : study.trials()) {
    if (trial.parent || trial.reports.size() < 2) continue;
    const tune::Report& first = trial.reports.front();
    const tune::Report& last = trial.reports.back();
    const Joules epoch = (last.energy - first.energy) / (last.epoch - first.epoch);
    extras.push_back((first.energy - epoch * first.epoch).value);
  }
  return Joules{extras.empty() ? 0 : std::max(stats::summarize(extras).median, 0.0)};
}

/// What the trial would have spent on all its epochs, at its own pace.
Joules whole_training(const tune::Study& study, const tune::Trial& trial, Joules start) {
  const int epochs = trial.reports.back().epoch - study.schedule(trial.id).back().epoch;
  const int all = study.last_epoch(trial.config);
  if (all == 0 || (trial.state == tune::Trial::State::done && !trial.parent)) return trial.energy;
  return start + (trial.energy - start) / std::max(epochs, 1) * all;
}

}  // namespace

std::optional<Drivers> drivers_of(const tune::Study& study) {
  const tune::Cube cube(study.space());
  std::vector<stats::Factor> factors;
  for (const tune::Axis& axis : cube.axes()) factors.push_back({.ordered = axis.ordered()});
  const Joules start = start_up(study);
  std::vector<double> scores;
  std::vector<double> energies;
  for (const tune::Trial& trial : study.trials()) {
    const std::optional<tune::Outcome> outcome = study.outcome(trial.id);
    if (!outcome) continue;
    scores.push_back(outcome->value);
    energies.push_back(whole_training(study, trial, start).value);
    const tune::Point point = cube.point(trial.config);
    for (size_t i = 0; i < point.size(); ++i) factors[i].values.push_back(point[i]);
  }
  if (scores.size() < fewest_trials) return std::nullopt;
  return Drivers{stats::importance(factors, stats::rank(scores).ranks),
                 stats::importance(factors, stats::rank(energies).ranks)};
}

}  // namespace leanwatt::jobs

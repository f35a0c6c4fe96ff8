#include "tune/results.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace leanwatt::tune {
namespace {

Outcome outcome_at(const History& history, TrialId trial, size_t index) {
  const Report& report = history.trial(trial).reports[index];
  return {.trial = trial,
          .epochs = report.epoch,
          .value = oriented(history.options(), history.progress(trial).merits[index]),
          .energy = report.energy};
}

/// Goes back from `last` to the report since which the trial's merit has lain in [low, high].
Outcome arrival(const History& history, const Outcome& last, double low, double high) {
  const auto& merits = history.progress(last.trial).merits;
  size_t index = history.report_at(last.trial, last.epochs);
  while (index > 0 && merits[index - 1] >= low && merits[index - 1] <= high) --index;
  return outcome_at(history, last.trial, index);
}

std::vector<Outcome> comparable(const History& history) {
  const auto is_done = [](const Trial& trial) { return trial.state == Trial::State::done; };
  const bool only_done =
      history.options().score == Score::mean && std::ranges::any_of(history.trials(), is_done);
  std::vector<Outcome> outcomes;
  for (const Trial& trial : history.trials()) {
    if (only_done && !is_done(trial)) continue;
    if (const auto found = outcome(history, trial.id)) outcomes.push_back(*found);
  }
  return outcomes;
}

auto by_score(const History& history) {
  return [&history](const Outcome& o) {
    return std::tuple(-oriented(history.options(), o.value), o.energy.value, o.trial);
  };
}

}  // namespace

double oriented(const Options& options, double value) {
  return options.direction == Direction::maximize ? value : -value;
}

double tolerated(const Options& options, double merit) {
  return merit - options.tolerance * std::abs(merit);
}

std::optional<Outcome> outcome(const History& history, TrialId trial) {
  const auto& merits = history.progress(trial).merits;
  if (merits.empty() || history.trial(trial).state == Trial::State::failed) return std::nullopt;
  if (history.options().score != Score::best) return outcome_at(history, trial, merits.size() - 1);
  return outcome_at(history, trial,
                    std::ranges::lower_bound(merits, merits.back()) - merits.begin());
}

std::vector<Outcome> ranking(const History& history) {
  auto outcomes = comparable(history);
  std::ranges::sort(outcomes, {}, by_score(history));
  return outcomes;
}

std::optional<Outcome> top(const History& history) {
  const auto outcomes = comparable(history);
  if (outcomes.empty()) return std::nullopt;
  return std::ranges::min(outcomes, {}, by_score(history));
}

std::optional<Outcome> best(const History& history) {
  const Options& options = history.options();
  auto pick = top(history);
  if (!pick || options.goal != Goal::lean) return pick;
  const double high = oriented(options, pick->value);
  const double low = tolerated(options, high);
  // Folds are all needed, and epochs that are a parameter belong to the configuration.
  const bool may_end_sooner = options.score != Score::mean && !history.space().epochs_parameter();
  for (Outcome candidate : ranking(history)) {
    if (oriented(options, candidate.value) < low) break;
    if (may_end_sooner) candidate = arrival(history, candidate, low, high);
    if (candidate.energy < pick->energy) pick = candidate;
  }
  return pick;
}

std::vector<Outcome> pareto(const History& history) {
  std::vector<Outcome> front;
  for (const Outcome& candidate : ranking(history)) {
    if (front.empty() || candidate.energy < front.back().energy) front.push_back(candidate);
  }
  std::ranges::reverse(front);
  return front;
}

std::vector<Stage> schedule(const History& history, TrialId trial) {
  std::vector<Stage> stages;
  for (std::optional<TrialId> id = trial; id; id = history.trial(*id).parent) {
    stages.push_back({history.progress(*id).inherited.epoch, history.trial(*id).config});
  }
  std::ranges::reverse(stages);
  return stages;
}

std::vector<TrialId> expendable(const History& history) {
  std::map<int, std::vector<std::pair<double, TrialId>>> by_epoch;
  for (const Trial& trial : history.trials()) {
    if (trial.state != Trial::State::paused) continue;
    const auto& merits = history.progress(trial.id).merits;
    by_epoch[history.reached(trial.id)].emplace_back(merits.empty() ? 0 : merits.back(), trial.id);
  }
  // A trial's chance is its standing among those that paused at the same epoch.
  std::vector<std::tuple<double, int, TrialId>> chances;
  for (auto& [epoch, peers] : by_epoch) {
    std::ranges::sort(peers);
    for (size_t place = 0; place < peers.size(); ++place) {
      chances.emplace_back((place + 1.0) / peers.size(), epoch, peers[place].second);
    }
  }
  std::ranges::sort(chances);
  std::vector<TrialId> ids;
  ids.reserve(chances.size());
  for (const auto& chance : chances) ids.push_back(std::get<2>(chance));
  return ids;
}

}  // namespace leanwatt::tune

#include "tune/evidence.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>

#include "tune/costs.h"

namespace leanwatt::tune {
namespace {

/// The earliest trials, which span the space, and the latest are kept whatever they scored.
constexpr int earliest_kept = 8;
constexpr int latest_kept = 15;
constexpr int most_sites = 160;
constexpr int most_pending = 32;
/// A score's gap to the best counts, in gaps of the median score, from the first to the second.
constexpr double least_gap = 0.3;
constexpr double widest_gap = 30;
constexpr double crash = -std::numeric_limits<double>::infinity();

/// Spreads out the scores near the top and draws the poor ones together, so that one diverged trial
/// does not hide the differences that matter. Then standardises them.
void warp(Evidence::Sample& sample) {
  auto& values = sample.values;
  std::vector<double> finite = values;
  std::erase(finite, crash);
  if (finite.empty()) finite.push_back(0);
  const auto [worst, best] = std::ranges::minmax(finite);
  std::erase(finite, best);
  // Halved, so that no difference overflows.
  const double scale = finite.empty() ? 1 : std::max(best / 2 - median(finite) / 2, 1e-300);
  const auto warped = [&](double merit) {
    const double gap = merit == crash ? std::max((best / 2 - worst / 2) / scale, 2.0)
                                      : (best / 2 - merit / 2) / scale;
    return -std::log(std::min(gap, widest_gap) + least_gap);
  };
  for (double& value : values) value = warped(value);
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double deviation = std::max(std::sqrt(squares / values.size()), 0.1);
  for (double& value : values) value = (value - mean) / deviation;
  sample.record = (warped(sample.record) - mean) / deviation;
}

}  // namespace

int Evidence::first_look() const {
  const int horizon = history_.horizon();
  return std::min(std::max(history_.options().min_epochs, horizon / 64), horizon);
}

double Evidence::maturity(int epoch) const {
  const double first = first_look();
  if (epoch >= history_.horizon()) return 1;
  return epoch <= first ? 0 : std::log(epoch / first) / std::log(history_.horizon() / first);
}

int Evidence::weight(TrialId trial) const {
  const int reached = history_.reached(trial);
  const int spanned = reached >= 4 * first_look() ? 3 : (reached > first_look() ? 2 : 1);
  return std::clamp<int>(history_.trial(trial).reports.size(), 1, spanned);
}

double Evidence::standing(TrialId trial) const {
  const Trial::State state = history_.trial(trial).state;
  if (state == Trial::State::failed) return crash;
  return history_.progress(trial).merits.back();
}

std::vector<TrialId> Evidence::observe(TrialId trial) {
  const Trial& subject = history_.trial(trial);
  if (subject.reports.empty() && subject.state != Trial::State::failed) return {};
  const auto place = std::ranges::lower_bound(trials_, trial);
  if (place == trials_.end() || *place != trial) {
    trials_.insert(place, trial);
  } else if (subject.state == Trial::State::running) {
    return {};
  }
  int total = 0;
  for (const TrialId id : trials_) total += weight(id);
  std::vector<TrialId> dropped;
  while (total > most_sites && trials_.size() > earliest_kept + latest_kept) {
    const auto weakest =
        std::ranges::min_element(trials_.begin() + earliest_kept, trials_.end() - latest_kept, {},
                                 [&](TrialId id) { return standing(id); });
    total -= weight(*weakest);
    dropped.push_back(*weakest);
    trials_.erase(weakest);
  }
  return dropped;
}

void Evidence::add_results(TrialId id, Sample& sample) const {
  const Trial& trial = history_.trial(id);
  const auto& merits = history_.progress(id).merits;
  const Point point = history_.cube().point(trial.config);
  const auto add = [&](int epoch, double merit) {
    sample.sites.push_back({point, maturity(epoch), id});
    sample.values.push_back(merit);
  };
  const int last_epoch = history_.last_epoch(trial.config);
  if (trial.state == Trial::State::failed) {
    if (last_epoch > first_look()) add(1, crash);
    return add(last_epoch, crash);
  }
  const int reached = history_.reached(id);
  std::vector<size_t> earlier{history_.report_at(id, first_look())};
  if (weight(id) == 3) {
    earlier.push_back(history_.report_at(id, std::lround(std::sqrt(1.0 * reached * first_look()))));
    if (earlier[1] == earlier[0]) earlier.pop_back();
  }
  for (const size_t index : earlier) {
    if (index + 1 < merits.size()) add(trial.reports[index].epoch, merits[index]);
  }
  // A trial that ended early by itself has shown all that it comes to.
  add(trial.state == Trial::State::done ? last_epoch : reached, merits.back());
}

Evidence::Sample Evidence::sample() const {
  Sample sample{.record = crash};
  for (const TrialId trial : trials_) {
    add_results(trial, sample);
    // A mean over some of the folds may be luck.
    if (history_.options().score != Score::mean || history_.over(trial)) {
      sample.record = std::max(sample.record, standing(trial));
    }
  }
  warp(sample);
  for (const TrialId id :
       history_.running() | std::views::reverse | std::views::take(most_pending)) {
    const Config& config = history_.trial(id).config;
    sample.sites.push_back(
        {history_.cube().point(config), maturity(history_.last_epoch(config)), id});
  }
  return sample;
}

}  // namespace leanwatt::tune

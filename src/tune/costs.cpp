#include "tune/costs.h"

#include <algorithm>
#include <ranges>

namespace leanwatt::tune {
namespace {

constexpr int sample_size = 16;

}  // namespace

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::optional<double> epoch_cost(const History& history, TrialId trial) {
  const Stretch& steady = history.progress(trial).steady;
  if (steady.epochs == 0) return std::nullopt;
  return steady.energy / steady.epochs;
}

Costs typical_costs(const History& history) {
  std::vector<double> startups;
  std::vector<double> resumes;
  std::vector<double> epochs;
  for (const TrialId id : history.timed() | std::views::reverse | std::views::take(sample_size)) {
    const Progress& progress = history.progress(id);
    const auto rate = epoch_cost(history, id);
    if (!rate) continue;
    const auto excess = [&](const Stretch& s) {
      return std::max(s.energy - *rate * s.epochs, 0.0);
    };
    epochs.push_back(*rate);
    startups.push_back(excess(progress.opening));
    if (progress.reopenings > 0)
      resumes.push_back(excess(progress.reopening) / progress.reopenings);
  }
  Costs costs{.startup = median(startups), .known = !epochs.empty()};
  if (!costs.known) {
    for (TrialId id = std::max(history.next_id() - sample_size, 0); id < history.next_id(); ++id) {
      const Stretch& opening = history.progress(id).opening;
      if (opening.epochs > 0) epochs.push_back(opening.energy / opening.epochs);
    }
  }
  costs.epoch = median(std::move(epochs));
  if (history.options().pausing == Pausing::restart) {
    costs.resume = resumes.empty() ? costs.startup : median(std::move(resumes));
  }
  return costs;
}

std::optional<double> training_cost(const History& history) {
  const auto sample = history.timed() | std::views::take(sample_size);
  if (sample.empty() || history.horizon() == 0) return std::nullopt;
  double sum = 0;
  for (const TrialId id : sample) {
    const Stretch& opening = history.progress(id).opening;
    const int last = history.trial(id).state == Trial::State::done
                         ? history.reached(id)
                         : history.last_epoch(history.trial(id).config);
    const auto rate = epoch_cost(history, id);
    sum += rate ? opening.energy + *rate * std::max(last - opening.epochs, 0.0)
                : history.trial(id).energy.value;
  }
  return sum / sample.size();
}

}  // namespace leanwatt::tune

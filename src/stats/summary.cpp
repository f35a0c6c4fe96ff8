#include "stats/summary.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace leanwatt::stats {
namespace {

/// Large samples get fewer resamples, down to the fewest, to keep within this many draws.
constexpr size_t most_resamples = 10'000;
constexpr size_t fewest_resamples = 2'000;
constexpr size_t draws = 20'000'000;

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double quantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - below);
}

double resampled_mean(std::span<const double> values, Random& random) {
  double sum = 0;
  for (size_t left = values.size(); left > 0; --left) sum += values[random.below(values.size())];
  return sum / static_cast<double>(values.size());
}

double percent(double from, double to) { return from > 0 ? (to - from) / from * 100 : NAN; }

Estimate estimate(double value, std::vector<double> resampled) {
  if (resampled.empty() || std::isnan(mean(resampled))) return {value};
  std::ranges::sort(resampled);
  return {value, quantile(resampled, 0.025), quantile(resampled, 0.975)};
}

}  // namespace

Summary summarize(std::span<const double> values) {
  if (values.empty()) return {};
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  Summary summary{.count = values.size(), .mean = mean(values), .median = quantile(sorted, 0.5)};
  double squares = 0;
  for (const double value : values) squares += (value - summary.mean) * (value - summary.mean);
  if (values.size() > 1) summary.variance = squares / static_cast<double>(values.size() - 1);
  return summary;
}

Change change(std::span<const double> from, std::span<const double> to, Random random) {
  if (from.empty() || to.empty()) return {};
  std::vector<double> differences;
  std::vector<double> percents;
  if (from.size() > 1 && to.size() > 1) {
    const size_t resamples =
        std::clamp(draws / (from.size() + to.size()), fewest_resamples, most_resamples);
    while (differences.size() < resamples) {
      const double before = resampled_mean(from, random);
      const double after = resampled_mean(to, random);
      differences.push_back(after - before);
      percents.push_back(percent(before, after));
    }
  }
  return {estimate(mean(to) - mean(from), std::move(differences)),
          estimate(percent(mean(from), mean(to)), std::move(percents))};
}

}  // namespace leanwatt::stats

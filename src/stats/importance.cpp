#include "stats/importance.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "stats/ranks.h"

namespace leanwatt::stats {
namespace {

constexpr double most_bins = 24;

struct Bins {
  /// The bin of each case.
  std::vector<size_t> of;
  std::vector<double> sizes;

  [[nodiscard]] std::vector<double> means(std::span<const double> values) const {
    std::vector<double> means(sizes.size());
    for (size_t i = 0; i < of.size(); ++i) means[of[i]] += values[i] / sizes[of[i]];
    return means;
  }
};

/// A bin for each value where they are few, and else bins of about equal size.
Bins cut(const Factor& factor) {
  constexpr double absent = -HUGE_VAL;
  std::vector<double> keys = factor.values;
  std::ranges::replace_if(keys, [](double value) { return std::isnan(value); }, absent);
  const auto cases = static_cast<double>(keys.size());
  const double most = std::clamp(std::round(std::sqrt(cases / 2)), 2.0, most_bins);
  std::map<double, size_t> numbers;
  for (const double key : keys) numbers.try_emplace(key);
  if (factor.ordered && static_cast<double>(numbers.size()) > most + 1) {
    const std::vector<double> ranks = rank(keys).ranks;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] != absent) keys[i] = std::floor((ranks[i] - 0.5) / cases * most);
    }
  }
  numbers.clear();
  Bins bins;
  for (const double key : keys) {
    bins.of.push_back(numbers.try_emplace(key, numbers.size()).first->second);
    bins.sizes.resize(numbers.size());
    ++bins.sizes[bins.of.back()];
  }
  return bins;
}

double squares(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// The sum of squares between the bins of centred `values`, less its expectation under chance.
double explained(const Bins& bins, std::span<const double> values, double freedom) {
  const auto used = static_cast<double>(bins.sizes.size() - 1);
  if (used == 0 || used >= freedom) return 0;
  const std::vector<double> means = bins.means(values);
  double between = 0;
  for (size_t bin = 0; bin < means.size(); ++bin) {
    between += bins.sizes[bin] * means[bin] * means[bin];
  }
  return between - used * (squares(values) - between) / (freedom - used);
}

}  // namespace

std::vector<double> importance(std::span<const Factor> factors, std::vector<double> outcome) {
  std::vector<double> shares(factors.size());
  if (outcome.empty() || std::ranges::min(outcome) == std::ranges::max(outcome)) return shares;
  const auto cases = static_cast<double>(outcome.size());
  const double mean = std::reduce(outcome.begin(), outcome.end()) / cases;
  for (double& value : outcome) value -= mean;
  const double total = squares(outcome);
  std::map<size_t, Bins> waiting;
  for (size_t i = 0; i < factors.size(); ++i) waiting[i] = cut(factors[i]);
  for (double freedom = cases - 1; !waiting.empty();) {
    std::pair<double, size_t> strongest;
    for (const auto& [i, bins] : waiting) {
      strongest = std::max(strongest, {explained(bins, outcome, freedom), i});
    }
    if (strongest.first <= 0) break;
    shares[strongest.second] = strongest.first / total;
    const Bins bins = std::move(waiting.extract(strongest.second).mapped());
    const std::vector<double> means = bins.means(outcome);
    for (size_t i = 0; i < outcome.size(); ++i) outcome[i] -= means[bins.of[i]];
    freedom -= static_cast<double>(means.size() - 1);
  }
  return shares;
}

}  // namespace leanwatt::stats

#include "active/settling.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace leanwatt::active {

double kappa(std::span<const int> first, std::span<const int> second) {
  const auto count = static_cast<double>(first.size());
  std::map<int, std::pair<double, double>> counts;
  double agreed = 0;
  for (const auto [one, other] : std::views::zip(first, second)) {
    ++counts[one].first;
    ++counts[other].second;
    agreed += one == other;
  }
  if (counts.size() < 2) return 0;
  double by_chance = 0;
  for (const auto& [one, other] : counts | std::views::values) by_chance += one * other / count;
  return (agreed - by_chance) / (count - by_chance);
}

void Settling::observe(Selector& selector) {
  if (!selector.can_learn() || std::ranges::contains(selector.counts(), 0)) {
    *this = {};
    return;
  }
  const size_t labels = selector.examples().size();
  if (labels < labels_ + std::max<size_t>(labels_ / 10, 20)) return;
  if (sample_.empty()) sample_.assign_range(selector.order() | std::views::take(sample_size));
  std::vector<int> predictions;
  for (const Doubt& doubt : selector.doubts(sample_)) predictions.push_back(doubt.likeliest);
  if (!predictions_.empty()) kappas_.push_back(kappa(predictions_, predictions));
  predictions_ = std::move(predictions);
  labels_ = labels;
}

bool Settling::has_settled() const {
  return kappas_.size() >= window && std::ranges::fold_left(std::span(kappas_).last(window), 0.,
                                                            std::plus{}) >= least_kappa * window;
}

}  // namespace leanwatt::active

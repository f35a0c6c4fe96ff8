#include "stats/ranks.h"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace leanwatt::stats {
namespace {

constexpr size_t most_for_exact = 8;

/// The chance that U is at most `u`, for samples of `m` and `n` values. The counts of each U are
/// the coefficients of the product of (1 - q^(n+i)) / (1 - q^i), for i from 1 to m.
double exact_tail(size_t m, size_t n, size_t u) {
  std::vector<long double> chances(u + 1);
  chances[0] = 1;
  for (size_t i = 1; i <= m; ++i) {
    for (size_t k = u; k >= n + i; --k) chances[k] -= chances[k - n - i];
    for (size_t k = i; k <= u; ++k) chances[k] += chances[k - i];
    for (long double& chance : chances) chance *= static_cast<long double>(i) / (n + i);
  }
  return static_cast<double>(std::reduce(chances.begin(), chances.end()));
}

}  // namespace

Ranking rank(std::span<const double> values) {
  std::vector<size_t> order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](size_t index) { return values[index]; });
  Ranking ranking{std::vector<double>(values.size())};
  for (size_t from = 0, to = 0; from < order.size(); from = to) {
    while (to < order.size() && values[order[to]] == values[order[from]]) ++to;
    for (size_t at = from; at < to; ++at) ranking.ranks[order[at]] = (from + to + 1) / 2.0;
    const auto equal = static_cast<double>(to - from);
    ranking.ties += equal * equal * equal - equal;
  }
  return ranking;
}

TestResult mann_whitney(std::span<const double> first, std::span<const double> second) {
  std::vector<double> all(first.begin(), first.end());
  all.append_range(second);
  const auto [ranks, ties] = rank(all);
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double u = std::reduce(ranks.begin(), ranks.begin() + std::ssize(first)) - m * (m + 1) / 2;
  const double lesser = std::min(u, m * n - u);
  const size_t fewer = std::min(first.size(), second.size());
  if (ties == 0 && fewer <= most_for_exact) {
    const double tail = exact_tail(fewer, all.size() - fewer, static_cast<size_t>(lesser));
    return {u, std::min(2 * tail, 1.0)};
  }
  const double distance = m * n / 2 - lesser - 0.5;
  if (distance <= 0) return {u, 1};
  const double deviation = std::sqrt(m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1))));
  return {u, std::erfc(distance / deviation / std::numbers::sqrt2)};
}

TestResult kruskal_wallis(std::span<const std::vector<double>> samples) {
  std::vector<double> all;
  for (const std::vector<double>& sample : samples) all.append_range(sample);
  const auto [ranks, ties] = rank(all);
  const auto n = static_cast<double>(all.size());
  const double untied = 1 - ties / (n * n * n - n);
  if (untied <= 0) return {NAN, NAN};
  double between = 0;
  auto next = ranks.begin();
  for (const std::vector<double>& sample : samples) {
    const auto size = static_cast<double>(sample.size());
    const double offset = std::reduce(next, next + std::ssize(sample)) / size - (n + 1) / 2;
    between += size * offset * offset;
    next += std::ssize(sample);
  }
  const double h = 12 * between / (n * (n + 1)) / untied;
  return {h, boost::math::gamma_q(static_cast<double>(samples.size() - 1) / 2, h / 2)};
}

}  // namespace leanwatt::stats

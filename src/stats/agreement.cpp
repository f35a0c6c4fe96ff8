#include "stats/agreement.h"

#include <map>

namespace leanwatt::stats {
namespace {

using Counts = std::map<size_t, double>;

/// The ordered pairs of different classes among `answers`, for each answer's other answers.
double disagreement(const Counts& counts, double answers) {
  double pairs = 0;
  for (const auto& [name, count] : counts) pairs += count * (answers - count);
  return pairs / (answers - 1);
}

}  // namespace

std::optional<double> krippendorff_alpha(std::span<const std::vector<size_t>> units) {
  Counts overall;
  double answers = 0;
  double observed = 0;
  for (const std::vector<size_t>& unit : units) {
    if (unit.size() < 2) continue;
    Counts counts;
    for (const size_t answer : unit) {
      ++counts[answer];
      ++overall[answer];
    }
    answers += static_cast<double>(unit.size());
    observed += disagreement(counts, static_cast<double>(unit.size()));
  }
  if (overall.size() < 2) return std::nullopt;
  return 1 - observed / disagreement(overall, answers);
}

}  // namespace leanwatt::stats

#include "active/strategy.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::active {
namespace {

constexpr std::array<std::string_view, 5> names = {"diverse", "breaking-ties", "entropy",
                                                   "least-confidence", "random"};

}  // namespace

Strategy parse_strategy(std::string_view name) {
  std::string key = lower(name);
  std::ranges::replace(key, '_', '-');
  const auto* found = std::ranges::find(names, key);
  if (found == names.end()) {
    throw UsageError("there is no strategy '{}'. Choose from {}.", name, fmt::join(names, ", "));
  }
  return static_cast<Strategy>(found - names.begin());
}

std::string_view to_string(Strategy strategy) { return names.at(static_cast<size_t>(strategy)); }

float uncertainty(Strategy strategy, std::span<const float> probabilities) {
  float first = 0;
  float second = 0;
  float entropy = 0;
  for (const float chance : probabilities) {
    second = std::max(second, std::min(first, chance));
    first = std::max(first, chance);
    if (strategy == Strategy::entropy && chance > 0) entropy -= chance * std::log(chance);
  }
  if (strategy == Strategy::entropy) return entropy;
  return strategy == Strategy::least_confidence ? 1 - first : 1 - (first - second);
}

}  // namespace leanwatt::active

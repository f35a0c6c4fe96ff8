#pragma once

#include <span>
#include <vector>

namespace leanwatt::stats {

/// One possible cause, with a value for each case. NaN is a value of its own.
struct Factor {
  std::vector<double> values;
  /// False for categories, of which no two are nearer than any others.
  bool ordered = true;
};

/// The share of the variance in `outcome` that each factor explains, beyond what chance would.
///
/// Factors are cut into bins and taken in turn, the strongest first, each on what those before it
/// left. So one that merely goes along with a cause, as an adaptive search makes them, gets little.
/// The shares add up to at most 1, and the rest is interactions and noise.
std::vector<double> importance(std::span<const Factor> factors, std::vector<double> outcome);

}  // namespace leanwatt::stats

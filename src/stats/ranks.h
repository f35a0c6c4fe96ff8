#pragma once

#include <span>
#include <vector>

namespace leanwatt::stats {

struct Ranking {
  /// From 1, in the order of the values. Equal values share the mean of their ranks.
  std::vector<double> ranks;
  /// The sum of t^3 - t over each set of t equal values.
  double ties = 0;
};

/// No value may be NaN, here or below.
Ranking rank(std::span<const double> values);

struct TestResult {
  double statistic = 0;
  double p = 0;
};

/// The two-sided Mann-Whitney test, and the U of `first`. As in SciPy, p is exact where there are
/// no ties and a sample has at most 8 values, and otherwise normal, corrected for ties and for
/// continuity. Neither sample may be empty.
TestResult mann_whitney(std::span<const double> first, std::span<const double> second);

/// The Kruskal-Wallis H of two or more samples, corrected for ties, with p from the chi-squared
/// distribution. Both are NaN if all values are equal. No sample may be empty.
TestResult kruskal_wallis(std::span<const std::vector<double>> samples);

}  // namespace leanwatt::stats

#pragma once

#include <cmath>
#include <span>

#include "core/random.h"

namespace leanwatt::stats {

/// What cannot be worked out from so few values is NaN.
struct Summary {
  size_t count = 0;
  double mean = NAN;
  double median = NAN;
  /// With count - 1 as the divisor.
  double variance = NAN;
};

Summary summarize(std::span<const double> values);

/// A figure and its 95% interval. Each is NaN where it cannot be worked out.
struct Estimate {
  double value = NAN;
  double low = NAN;
  double high = NAN;
};

/// From one sample's mean to another's.
struct Change {
  Estimate difference;
  /// Of the first mean, which must be above 0.
  Estimate percent;
};

/// The intervals are percentiles of a bootstrap that resamples each side by itself. They need two
/// values a side.
Change change(std::span<const double> from, std::span<const double> to, Random random);

}  // namespace leanwatt::stats

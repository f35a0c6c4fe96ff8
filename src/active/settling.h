#pragma once

#include "active/selector.h"

namespace leanwatt::active {

/// Cohen's kappa between two lists of classes. 0 if both name one class throughout.
double kappa(std::span<const int> first, std::span<const int> second);

/// Tells when more labels have stopped changing the predictions (Bloodgood and Vijay-Shanker,
/// 2009). It compares them on a fixed sample of the pool, each time that the labels have grown by a
/// tenth and by at least 20, so the verdict does not depend on the step.
class Settling {
 public:
  static constexpr size_t sample_size = 1000;
  static constexpr size_t window = 3;
  static constexpr double least_kappa = 0.95;

  /// Call it after teaching. The sample is the start of the selector's order().
  void observe(Selector& selector);

  /// Whether the mean kappa of the latest comparisons is high, and every class has a label.
  [[nodiscard]] bool has_settled() const;

 private:
  std::vector<size_t> sample_;
  std::vector<int> predictions_;
  size_t labels_ = 0;
  std::vector<double> kappas_;
};

}  // namespace leanwatt::active

#include "active/linear_head.h"

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "core/random.h"

namespace leanwatt::active {
namespace {

// At the optimum each weight is its prior variance times its feature's summed residuals.
TEST(LinearHead, ReachesTheOptimumOfPenalisedLogisticRegression) {
  constexpr size_t count = 120;
  constexpr size_t width = 5;
  constexpr size_t classes = 3;
  Random random(1);
  std::vector<std::vector<float>> vectors(count);
  std::vector<Features> rows;
  std::vector<int> labels;
  std::vector<double> mean(width);
  for (auto& vector : vectors) {
    labels.push_back(static_cast<int>(random.below(classes)));
    for (size_t j = 0; j < width; ++j) {
      vector.push_back(
          static_cast<float>(7 + random.normal() + (std::cmp_equal(j, labels.back()))));
      mean[j] += vector[j] / count;
    }
    rows.push_back({.vector = vector});
  }
  double spread = 0;
  for (const auto& vector : vectors) {
    for (size_t j = 0; j < width; ++j) spread += std::pow(vector[j] - mean[j], 2) / count;
  }
  const LinearHead head(rows, labels, classes, false);
  const std::vector<float> chances = head.probabilities(rows);
  for (size_t k = 0; k < classes; ++k) {
    for (size_t j = 0; j < width; ++j) {
      double pull = 0;
      for (size_t i = 0; i < count; ++i) {
        const double truth = std::cmp_equal(labels[i], k);
        pull += (truth - chances[i * classes + k]) * (vectors[i][j] - mean[j]);
      }
      EXPECT_NEAR(head.weights()[k * width + j], pull / spread, 0.05);
    }
  }
}

}  // namespace
}  // namespace leanwatt::active

#include "stats/importance.h"

#include <gtest/gtest.h>

#include "core/random.h"

namespace leanwatt::stats {
namespace {

TEST(Importance, FindsPlantedSharesAndGivesNothingToBystanders) {
  Random random(0);
  std::vector<Factor> factors(5);
  factors[1].ordered = false;
  std::vector<double> outcome;
  for (int i = 0; i < 3000; ++i) {
    const double x = random.uniform();
    const auto kind = static_cast<double>(random.below(2));
    const bool active = random.uniform() < 0.5;
    factors[0].values.push_back(x);
    factors[1].values.push_back(kind);
    factors[2].values.push_back(active ? random.uniform() : NAN);
    factors[3].values.push_back(x + random.normal() * 0.1);
    factors[4].values.push_back(random.uniform());
    // Variances of 4, 1, 1 and 2. The first has no trend, only a peak.
    outcome.push_back(std::abs(x - 0.5) * std::sqrt(192.0) + 2 * kind + (active ? 2 : 0) +
                      random.normal() * std::numbers::sqrt2);
  }
  const std::vector<double> shares = importance(factors, outcome);
  EXPECT_NEAR(shares[0], 0.5, 0.03);
  EXPECT_NEAR(shares[1], 0.125, 0.03);
  EXPECT_NEAR(shares[2], 0.125, 0.03);
  EXPECT_LT(shares[3], 0.01);
  EXPECT_LT(shares[4], 0.01);
}

TEST(Importance, NothingExplainsAConstantAndAConstantNothing) {
  const std::vector<Factor> factors{{{1, 2, 3, 4}}, {{7, 7, 7, 7}}};
  EXPECT_EQ(importance(factors, {5, 5, 5, 5}), std::vector<double>(2));
  EXPECT_EQ(importance(factors, {1, 1, 9, 9}), (std::vector<double>{1, 0}));
}

}  // namespace
}  // namespace leanwatt::stats

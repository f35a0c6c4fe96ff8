#include "energy/trace.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numeric>

namespace leanwatt::energy {
namespace {

TEST(Trace, KeepsEveryJouleAndTheShapeAndStaysSmall) {
  Trace trace;
  for (int second = 0; second < 100'000; ++second) {
    Energy used;
    used[Component::cpu].estimated = Joules{2};
    used[Component::gpu].measured = Joules{second < 50'000 ? 0.0 : 100.0};
    trace.add(Seconds{1}, used);
  }
  const auto json = nlohmann::json::parse(trace.json());
  const std::vector<double> seconds = json.at("seconds");
  const std::vector<double> gpu = json.at("gpu");
  EXPECT_FALSE(json.contains("tpu"));
  EXPECT_LE(seconds.size(), Trace::most_stretches);
  EXPECT_GE(seconds.size(), Trace::most_stretches / 2);
  EXPECT_NEAR(std::reduce(seconds.begin(), seconds.end()), 1e5, 50);
  EXPECT_NEAR(std::reduce(gpu.begin(), gpu.end()), 5e6, 2500);
  EXPECT_EQ(gpu.front(), 0);
  EXPECT_NEAR(gpu.back() / seconds.back(), 100, 0.1);
}

}  // namespace
}  // namespace leanwatt::energy

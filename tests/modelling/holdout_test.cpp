#include "jobs/modelling/holdout.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/random.h"

namespace leanwatt::jobs {
namespace {

std::vector<uint64_t> all_different(size_t count) {
  std::vector<uint64_t> fingerprints(count);
  std::ranges::iota(fingerprints, 0);
  return fingerprints;
}

TEST(Holdout, EachClassGivesItsShare) {
  std::vector<int> labels(1000);
  std::fill_n(labels.begin(), 100, 1);
  const auto held = hold_out(labels, all_different(1000), 200, 0);
  EXPECT_EQ(std::count(held.begin(), held.begin() + 100, true), 20);
  EXPECT_EQ(std::ranges::count(held, true), 200);
  EXPECT_EQ(held, hold_out(labels, all_different(1000), 200, 0));
  EXPECT_NE(held, hold_out(labels, all_different(1000), 200, 1));
}

TEST(Holdout, CopiesStayTogetherAndEveryClassIsTrainedOn) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const size_t count = 3 + random.below(80);
    std::vector<uint64_t> fingerprints = all_different(count);
    for (size_t i = 0; i < count / 3; ++i) fingerprints[i] = fingerprints[random.below(count)];
    std::vector<int> labels(count);
    for (int& label : labels) label = static_cast<int>(random.below(1 + seed % 20));
    const size_t wanted = random.below(count + 1);

    const auto held = hold_out(labels, fingerprints, wanted, seed);
    EXPECT_LE(std::ranges::count(held, true), wanted);
    std::map<uint64_t, bool> sides;
    std::map<int, size_t> trained;
    for (size_t i = 0; i < count; ++i) {
      EXPECT_EQ(sides.emplace(fingerprints[i], held[i]).first->second, held[i]) << seed;
      trained[labels[i]] += !held[i];
    }
    for (const auto& [label, examples] : trained) EXPECT_GT(examples, 0) << seed;
  }
}

TEST(Holdout, DataThatIsMostlyCopiesIsStillSplit) {
  std::vector<int> labels(100);
  std::fill_n(labels.begin(), 50, 1);
  const std::vector<uint64_t> fingerprints(labels.begin(), labels.end());
  EXPECT_EQ(std::ranges::count(hold_out(labels, fingerprints, 20, 0), true), 20);
}

TEST(Holdout, TheUsualSizeIsATenthWithinBounds) {
  EXPECT_EQ(usual_holdout(4), 0);
  EXPECT_EQ(usual_holdout(100), 20);
  EXPECT_EQ(usual_holdout(400), 50);
  EXPECT_EQ(usual_holdout(10'000), 1000);
  EXPECT_EQ(usual_holdout(1'000'000), 5000);
}

}  // namespace
}  // namespace leanwatt::jobs

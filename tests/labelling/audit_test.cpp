// The audit's intervals, against simulated models and files whose true figures are known.

#include "stats/audit.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/random.h"

namespace leanwatt::stats {
namespace {

/// A population of texts, and a model that is right as often as `recall`. Its mistakes go to the
/// other classes by their size.
struct World {
  std::string name;
  std::vector<double> shares;
  std::vector<double> recall;

  [[nodiscard]] size_t classes() const { return shares.size(); }

  [[nodiscard]] size_t any_class(Random& random) const {
    size_t found = 0;
    for (double left = random.uniform(); found + 1 < classes() && left >= shares[found];) {
      left -= shares[found++];
    }
    return found;
  }

  [[nodiscard]] Verdict text(Random& random) const {
    const size_t truth = any_class(random);
    if (random.uniform() < recall[truth]) return {truth, truth};
    size_t predicted = truth;
    while (predicted == truth) predicted = any_class(random);
    return {truth, predicted};
  }

  [[nodiscard]] double true_f1() const {
    double sum = 0;
    for (size_t c = 0; c < classes(); ++c) {
      const double right = shares[c] * recall[c];
      double predicted = right;
      for (size_t t = 0; t < classes(); ++t) {
        if (t != c) predicted += shares[t] * (1 - recall[t]) * shares[c] / (1 - shares[t]);
      }
      sum += 2 * right / (shares[c] + predicted);
    }
    return sum / static_cast<double>(classes());
  }
};

World even(size_t classes, double recall) {
  return {fmt::format("{} even classes, recall {}", classes, recall),
          std::vector(classes, 1.0 / static_cast<double>(classes)), std::vector(classes, recall)};
}

const std::vector<World> worlds = {even(2, 0.6),
                                   even(2, 0.95),
                                   even(4, 0.85),
                                   even(10, 0.6),
                                   even(20, 0.8),
                                   {"90 to 10", {0.9, 0.1}, {0.97, 0.5}},
                                   {"a class of 2%", {0.68, 0.3, 0.02}, {0.9, 0.75, 0.3}}};

struct Coverage {
  double trials = 0;
  double hits = 0;
  double widths = 0;

  void add(const Estimate& estimate, double truth) {
    ++trials;
    hits += estimate.low <= truth + 1e-12 && truth - 1e-12 <= estimate.high ? 1 : 0;
    widths += estimate.high - estimate.low;
  }

  [[nodiscard]] double report(const std::string& what) const {
    fmt::println("{}: covers {:.1f}%, {:.3f} wide", what, 100 * hits / trials, widths / trials);
    return hits / trials;
  }
};

TEST(Audit, WilsonsIntervalIsAsWorkedByHand) {
  const Estimate found = proportion(8, 10);
  EXPECT_NEAR(found.low, 0.4902, 1e-4);
  EXPECT_NEAR(found.high, 0.9433, 1e-4);
  EXPECT_NEAR(proportion(0, 10).high, 0.2775, 1e-4);
}

TEST(Audit, AClassThatWasNeverAuditedMayHaveAnyF1) {
  const std::vector<Verdict> verdicts(1000, {0, 0});
  const Estimate found = macro_f1(verdicts, {true, true, false});
  EXPECT_EQ(found.value, 1);
  EXPECT_NEAR(found.low, 0.5, 0.01);
}

TEST(Audit, TheF1IntervalCoversAsOftenAsItClaims) {
  Random random(1);
  for (const World& world : worlds) {
    const size_t fewest = fewest_verdicts(world.classes());
    for (const size_t size : {fewest, 3 * fewest, 300UL}) {
      Coverage coverage;
      for (int repeat = 0; repeat < 1000; ++repeat) {
        std::vector<Verdict> verdicts(size);
        std::ranges::generate(verdicts, [&] { return world.text(random); });
        coverage.add(macro_f1(verdicts, std::vector(world.classes(), true)), world.true_f1());
      }
      const double covered = coverage.report(fmt::format("F1, {}, {} texts", world.name, size));
      EXPECT_GE(covered, 0.93);
      // Nor is it so wide that it always covers.
      EXPECT_LE(covered, size == 300 ? 0.985 : 1);
    }
  }
}

/// Audits one file many times. With `copies`, some texts of the last class fill many rows.
double share_coverage(const World& world, size_t audited, bool copies, Random& random) {
  std::vector<Draw> file(1000);
  std::vector<double> rows(world.classes());
  for (Draw& text : file) {
    const auto [truth, predicted] = world.text(random);
    const bool is_copied = copies && truth + 1 == world.classes();
    text = {0, is_copied ? std::floor(1 / (random.uniform() + 0.002)) : 1, predicted, truth};
    rows[truth] += text.rows;
  }
  const double total = std::accumulate(rows.begin(), rows.end(), 0.0);
  Coverage coverage;
  for (int repeat = 0; repeat < 200; ++repeat) {
    std::vector<Draw> draws = file;
    for (Draw& draw : draws) draw.lot = draw_lot(random.uniform(), draw.rows);
    std::ranges::sort(draws, {}, &Draw::lot);
    draws.resize(300);
    for (size_t i = audited; i < draws.size(); ++i) draws[i].truth.reset();
    const std::vector<Estimate> shares = class_shares(draws, world.classes(), total);
    double sum = 0;
    for (size_t c = 0; c < shares.size(); ++c) {
      coverage.add(shares[c], rows[c] / total);
      sum += shares[c].value;
    }
    EXPECT_NEAR(sum, 1, 1e-9);
  }
  return coverage.report(
      fmt::format("shares, {}, {} texts{}", world.name, audited, copies ? ", copies" : ""));
}

TEST(Audit, TheIntervalsOfSharesCoverAsOftenAsTheyClaim) {
  Random random(2);
  for (const World& world : {worlds[0], worlds[2], worlds[3], worlds[5], worlds[6]}) {
    EXPECT_GE(share_coverage(world, 30, false, random), 0.92);
    EXPECT_GE(share_coverage(world, 200, false, random), 0.92);
    EXPECT_GE(share_coverage(world, 60, true, random), 0.92);
  }
}

}  // namespace
}  // namespace leanwatt::stats

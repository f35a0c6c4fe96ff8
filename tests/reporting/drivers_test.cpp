#include "jobs/reporting/drivers.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace leanwatt::jobs {
namespace {

/// `x` decides the score, `kind` the cost of an epoch, and `idle` nothing.
tune::Study study_with(uint64_t seed) {
  using tune::parse_parameter;
  tune::Study study(
      tune::Space({parse_parameter("x=float:0:1"), parse_parameter("idle=log:1e-4:1"),
                   parse_parameter("kind=plain,fancy")}),
      {.algorithm = tune::Algorithm::asha, .max_epochs = 9, .trials = 100, .seed = seed});
  Random jitter(seed);
  while (const auto job = study.ask()) {
    const double top = 1 - std::pow(job->config[0] - 0.3, 2);
    for (int epoch = job->start + 1; epoch <= job->until; ++epoch) {
      const double joules = (epoch == 1 ? 2 : 0) + (job->config[2] == 1 ? 4 : 1);
      study.tell(job->trial, epoch, top * (1 - 0.5 * std::exp(-epoch / 2.)),
                 Joules{joules + 0.1 * (jitter.uniform() - 0.5)});
    }
  }
  return study;
}

TEST(Drivers, TellTheScoreFromTheEnergyDespiteEarlyStopping) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const auto [score, energy] = drivers_of(study_with(seed)).value();
    EXPECT_GT(score[0], 0.6) << seed;
    EXPECT_GT(energy[2], 0.5) << seed;
    EXPECT_LT(std::max({energy[0], score[1], energy[1], score[2]}), 0.15) << seed;
  }
}

}  // namespace
}  // namespace leanwatt::jobs

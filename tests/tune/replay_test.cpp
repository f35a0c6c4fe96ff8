// Resuming a study from its calls, which Python's Study does not show.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "tune/study.h"

namespace leanwatt::tune {
namespace {

class Replay : public testing::TestWithParam<Algorithm> {
 protected:
  static Study open(double budget) {
    return {Space({parse_parameter("x=float:0:1"), parse_parameter("size=logint:1:8")}),
            {.algorithm = GetParam(),
             .max_epochs = 9,
             .budget = Joules{budget},
             .min_epochs = GetParam() == Algorithm::pbt ? 2 : 1,
             .seed = 3}};
  }

  static void train(Study& study, const Job& job) {
    for (int epoch = job.start + 1; epoch <= job.until; ++epoch) {
      const double score = 1 - std::abs(job.config[0] - 0.7) - 1 / (epoch * job.config[1]);
      study.tell(job.trial, epoch, score, Joules{job.config[1]});
    }
  }

  static std::vector<Job> run(Study& study) {
    std::vector<Job> jobs;
    while (const auto job = study.ask()) train(study, jobs.emplace_back(*job));
    return jobs;
  }

  static Study replayed(std::span<const Job> jobs, double budget) {
    Study study = open(budget);
    for (const Job& job : jobs) {
      study.replay(job);
      train(study, job);
    }
    return study;
  }
};

TEST_P(Replay, RestoresEveryTrialAndStaysDone) {
  Study first = open(700);
  Study second = replayed(run(first), 700);
  EXPECT_EQ(second.end(), Study::End::budget);
  EXPECT_EQ(second.best()->trial, first.best()->trial);
  EXPECT_TRUE(std::ranges::equal(first.trials(), second.trials(), [](auto& a, auto& b) {
    return a.config == b.config && a.state == b.state && a.energy == b.energy;
  }));
}

TEST_P(Replay, GoesOnAsTheFirstStudyWouldHave) {
  Study first = open(700);
  const std::vector<Job> jobs = run(first);
  // Past its opening, `auto` fits its model afresh, so it may choose otherwise.
  const size_t cuts = GetParam() == Algorithm::automatic ? 3 : jobs.size();
  for (size_t cut = 1; cut < cuts; ++cut) {
    const Job next = replayed(std::span(jobs).first(cut), 700).ask().value();
    EXPECT_EQ(std::tie(next.trial, next.config, next.start, next.until),
              std::tie(jobs[cut].trial, jobs[cut].config, jobs[cut].start, jobs[cut].until));
  }
}

TEST_P(Replay, ALargerBudgetSearchesOnWithoutRepeats) {
  Study first = open(200);
  Study second = replayed(run(first), 700);
  run(second);
  EXPECT_EQ(second.end(), Study::End::budget);
  EXPECT_GE(second.top()->value, first.top()->value);
  std::set<Config> configs;
  for (const Trial& trial : second.trials()) configs.insert(trial.config);
  EXPECT_EQ(configs.size(), second.trials().size());
  EXPECT_GT(configs.size(), first.trials().size());
}

TEST_P(Replay, AnInterruptedJobIsGivenOutAgainFromItsCheckpoint) {
  Study study = open(700);
  Job job = study.ask().value();
  while (job.until - job.start < 2) {
    train(study, job);
    job = study.ask().value();
  }
  study.tell(job.trial, job.start + 1, 0.5, Joules{1});
  study.interrupt(job.trial, job.start + 1);
  const Job again = study.ask().value();
  EXPECT_EQ(again.trial, job.trial);
  EXPECT_EQ(again.start, job.start + 1);
  EXPECT_EQ(again.until, job.until);
}

INSTANTIATE_TEST_SUITE_P(Algorithms, Replay,
                         testing::Values(Algorithm::automatic, Algorithm::asha,
                                         Algorithm::hyperband, Algorithm::bohb, Algorithm::pbt,
                                         Algorithm::random, Algorithm::grid),
                         [](const auto& test) { return std::string(to_string(test.param)); });

}  // namespace
}  // namespace leanwatt::tune

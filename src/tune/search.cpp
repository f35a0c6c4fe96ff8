#include "tune/search.h"

#include <utility>

namespace leanwatt::tune {
namespace {

/// How many values of a continuous range a grid tries.
constexpr int grid_points = 5;

class RandomSampler final : public Sampler {
 public:
  explicit RandomSampler(const History& history) : history_(history) {}

  std::optional<Config> propose(Random& random) override { return history_.draw(random); }

 private:
  const History& history_;
};

class GridSampler final : public Sampler {
 public:
  explicit GridSampler(const History& history)
      : history_(history), lattice_(history.space(), history.cube(), grid_points) {}

  std::optional<Config> propose(Random& /*random*/) override {
    return lattice_.first_outside(history_.tried());
  }

 private:
  const History& history_;
  Lattice lattice_;
};

class FullScheduler final : public Scheduler {
 public:
  FullScheduler(const History& history, std::unique_ptr<Sampler> sampler)
      : history_(history), sampler_(std::move(sampler)) {}

  std::optional<Job> next(Random& random) override {
    return new_trial(history_, *sampler_, random, Job::open_end);
  }
  int started(const Job& /*job*/) override { return Job::open_end; }
  void observe(TrialId /*trial*/) override {}

 private:
  const History& history_;
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace

std::optional<Job> new_trial(const History& history, Sampler& sampler, Random& random, int until) {
  if (!history.has_room()) return std::nullopt;
  auto config = history.next_start();
  if (!config) config = sampler.propose(random);
  if (!config) return std::nullopt;
  return Job{.trial = history.next_id(), .config = *std::move(config), .until = until};
}

Job resumed_trial(const History& history, TrialId trial, int until) {
  return {.trial = trial, .config = history.trial(trial).config, .until = until};
}

std::unique_ptr<Sampler> random_sampler(const History& history) {
  return std::make_unique<RandomSampler>(history);
}

std::unique_ptr<Sampler> grid_sampler(const History& history) {
  return std::make_unique<GridSampler>(history);
}

std::unique_ptr<Scheduler> full_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<FullScheduler>(history, std::move(sampler));
}

std::unique_ptr<Scheduler> make_scheduler(History& history) {
  const Algorithm algorithm = history.options().algorithm;
  if (algorithm == Algorithm::grid) return full_scheduler(history, grid_sampler(history));
  if (algorithm == Algorithm::random || history.horizon() == 0) {
    return full_scheduler(history, random_sampler(history));
  }
  if (algorithm == Algorithm::hyperband) {
    return hyperband_scheduler(history, random_sampler(history));
  }
  if (algorithm == Algorithm::pbt) return pbt_scheduler(history, random_sampler(history));
  return asha_scheduler(history, random_sampler(history));
}

}  // namespace leanwatt::tune

#include "tune/search.h"

#include <array>
#include <numeric>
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

/// A Latin hypercube for each block of trials.
class SpreadSampler final : public Sampler {
 public:
  explicit SpreadSampler(const History& history) : history_(history) {}

  std::optional<Config> propose(Random& random) override {
    constexpr int block = 3;
    const int index = history_.next_id() - static_cast<int>(history_.options().starts.size()) - 1;
    Point point(history_.cube().axes().size(), 0.5);
    Random order(history_.options().seed, ~static_cast<uint64_t>(index / block));
    for (size_t i = 0; i < point.size(); ++i) {
      const Axis& axis = history_.cube().axes()[i];
      std::array<int, block> strata{};
      std::ranges::iota(strata, 0);
      order.shuffle(strata);
      if (index >= 0) point[i] = (strata[index % block] + random.uniform()) / block;
      // A list has no middle, and people name their favourite first.
      if (index < 0 && !axis.ordered()) point[i] = 0;
    }
    Config config = history_.cube().config(std::move(point));
    return history_.allows(config) ? config : history_.draw(random);
  }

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

std::unique_ptr<Sampler> spread_sampler(const History& history) {
  return std::make_unique<SpreadSampler>(history);
}

std::unique_ptr<Sampler> grid_sampler(const History& history) {
  return std::make_unique<GridSampler>(history);
}

std::unique_ptr<Scheduler> full_scheduler(History& history, std::unique_ptr<Sampler> sampler) {
  return std::make_unique<FullScheduler>(history, std::move(sampler));
}

std::unique_ptr<Scheduler> make_scheduler(History& history) {
  using enum Algorithm;
  const Algorithm algorithm = history.options().algorithm;
  auto sampler = algorithm == grid        ? grid_sampler(history)
                 : algorithm == automatic ? spread_sampler(history)
                 : algorithm == bohb      ? density_sampler(history)
                                          : random_sampler(history);
  if (algorithm == grid || algorithm == random || history.horizon() == 0) {
    return full_scheduler(history, std::move(sampler));
  }
  if (algorithm == automatic) return auto_scheduler(history, std::move(sampler));
  if (algorithm == asha) return asha_scheduler(history, std::move(sampler));
  if (algorithm == pbt) return pbt_scheduler(history, std::move(sampler));
  return hyperband_scheduler(history, std::move(sampler));
}

}  // namespace leanwatt::tune

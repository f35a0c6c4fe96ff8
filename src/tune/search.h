#pragma once

#include <memory>
#include <optional>

#include "core/random.h"
#include "tune/history.h"

namespace leanwatt::tune {

/// Chooses the configurations of new trials.
class Sampler {
 public:
  virtual ~Sampler() = default;
  /// A configuration that the history allows, or none where the sampler has run out. Called only
  /// while the history has room.
  virtual std::optional<Config> propose(Random& random) = 0;
  /// A trial has completed the rung at `epoch`. A lower `rank` is better, and a crash is infinite.
  virtual void learn(TrialId /*trial*/, int /*epoch*/, double /*rank*/) {}
};

/// Decides which trial trains next, and how far. What it must remember it learns from `started`
/// and `observe` alone, because a replayed study never calls `next` or `extend`.
class Scheduler {
 public:
  virtual ~Scheduler() = default;
  /// A job for a new or resting trial. The Study fills in `start` and keeps `until` in range.
  virtual std::optional<Job> next(Random& random) = 0;
  /// For a trial that cannot wait: the epoch to which it goes on, if it does.
  virtual std::optional<int> extend(TrialId /*trial*/, Random& /*random*/) { return std::nullopt; }
  /// A job has begun. Returns the epoch up to which the Study keeps the trial going.
  virtual int started(const Job& job) = 0;
  /// A trial has reported, come to rest, finished or failed.
  virtual void observe(TrialId trial) = 0;
};

/// A new trial's job: the user's next starting point, or else the sampler's choice.
std::optional<Job> new_trial(const History& history, Sampler& sampler, Random& random, int until);
Job resumed_trial(const History& history, TrialId trial, int until);

std::unique_ptr<Sampler> random_sampler(const History& history);
std::unique_ptr<Sampler> grid_sampler(const History& history);
/// The middle of the space, and then points that cover it evenly.
std::unique_ptr<Sampler> spread_sampler(const History& history);
/// BOHB's model of where the good and the bad configurations lie.
std::unique_ptr<Sampler> density_sampler(const History& history);

/// Trains every trial to its end. The only one that works while the history's horizon is unknown.
std::unique_ptr<Scheduler> full_scheduler(History& history, std::unique_ptr<Sampler> sampler);
std::unique_ptr<Scheduler> asha_scheduler(History& history, std::unique_ptr<Sampler> sampler);
std::unique_ptr<Scheduler> hyperband_scheduler(History& history, std::unique_ptr<Sampler> sampler);
std::unique_ptr<Scheduler> pbt_scheduler(History& history, std::unique_ptr<Sampler> sampler);
/// The sampler gives only the first few trials.
std::unique_ptr<Scheduler> auto_scheduler(History& history, std::unique_ptr<Sampler> sampler);

/// The sampler and scheduler that make up the history's algorithm.
std::unique_ptr<Scheduler> make_scheduler(History& history);

}  // namespace leanwatt::tune

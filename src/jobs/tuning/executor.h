#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tune/options.h"
#include "tune/trial.h"

namespace leanwatt::jobs {

/// A job, with what a trial must know beyond it.
struct Assignment {
  tune::Job job;
  /// The trial's last epoch. 0 while that is unknown.
  int last_epoch = 0;
  uint32_t seed = 0;
};

struct Event {
  enum class Kind {
    report,
    /// The job is over, and the trial waits with its state.
    paused,
    /// The trial ended by itself, or reached its last epoch.
    finished,
    failed,
    /// The trial's state is gone, and its job if it had one, through no fault of its parameters.
    /// Its checkpoint still holds `epoch` epochs.
    lost,
  };

  Kind kind = Kind::report;
  tune::TrialId trial = 0;
  /// Spent since the trial's previous event.
  Joules energy;
  int epoch = 0;
  double value = 0;
  /// For a failure: why, in one line, and then the trial's own last words.
  std::string reason;
};

/// Runs trials of one kind: commands, Python functions, or either on a cluster. Every job ends with
/// one event that is not a report, unless stop() ends it first. Use from one thread.
class Executor {
 public:
  virtual ~Executor() = default;

  /// May change as the first trials show what they are.
  [[nodiscard]] virtual tune::Pausing pausing() const = 0;

  /// How many more jobs it wants now, within the study's `workers`. At least 1 while it has none.
  [[nodiscard]] virtual size_t vacancies() const { return SIZE_MAX; }

  virtual void start(const Assignment& assignment) = 0;
  /// What has happened since the last call. Returns within an epoch or a fraction of a second.
  virtual std::vector<Event> wait() = 0;

  /// Ends the trial's job and frees its memory. Gives the energy spent since its last event.
  virtual Joules stop(tune::TrialId trial) = 0;
  /// Whether the trial's checkpoint can continue it after stop().
  [[nodiscard]] virtual bool can_restart(tune::TrialId trial) const = 0;
  /// Whether paused trials take more memory than they may.
  [[nodiscard]] virtual bool crowded() = 0;
  [[nodiscard]] virtual bool in_memory(tune::TrialId trial) const = 0;
  /// Whether stopping this trial would help against crowded().
  [[nodiscard]] virtual bool crowds(tune::TrialId trial) const { return in_memory(trial); }

  /// Called when all trials have been stopped, while the meter still runs.
  virtual void close() {}
};

/// The seed that a trial is given: below 2^31, so that every library takes it.
uint32_t trial_seed(uint64_t study_seed, tune::TrialId trial);

/// In bytes. Throws UsageError.
uint64_t memory_cap_from_gigabytes(double gigabytes);

/// The most memory that paused trials may take by default, in bytes, when the largest takes
/// `largest`. Waiting in memory costs energy too, so it is well below what the machine has.
uint64_t default_memory_cap(uint64_t largest);

}  // namespace leanwatt::jobs

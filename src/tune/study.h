#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/units.h"
#include "tune/options.h"
#include "tune/space.h"
#include "tune/trial.h"

namespace leanwatt::tune {

/// A search, driven by ask and tell. It does no I/O and reads no clock, so the same calls give the
/// same answers. Use from one thread at a time.
class Study {
 public:
  /// Why a study is done. Ledgers hold these by number.
  enum class End { budget, trials, target, exhausted, converged };

  /// Throws UsageError for options that do not fit each other or the space.
  Study(Space space, Options options);
  Study(Study&&) noexcept;
  Study& operator=(Study&&) noexcept;
  ~Study();

  /// The next job. Empty when the study is done, or while it must wait for a tell.
  std::optional<Job> ask();

  /// With Pausing::never, for a trial that has just reached its job's `until`: the job that
  /// continues it. When empty, the trial is to be ended and its state counts as lost: to replay
  /// that answer, call lost().
  std::optional<Job> extend(TrialId trial);

  /// Takes `job` as if ask() or extend() had just given it, without searching. Replaying a study's
  /// calls in order restores it, under a larger budget too.
  void replay(const Job& job);

  /// One epoch's score, and the energy spent since the trial's previous report, start-up included.
  /// Reaching `until` ends the job. Reports past `until` are accepted, and epochs may be skipped.
  /// An epoch reported again counts once, but its energy counts each time. A value that is not
  /// finite fails the trial.
  void tell(TrialId trial, int epoch, double value, Joules energy);

  /// The trial ended by itself: it is done, whatever its `until` was.
  void finish(TrialId trial);
  /// The trial crashed. It never wins and never runs again.
  void fail(TrialId trial);
  /// The trial's state is gone, and so is its job if it had one. Its reports stand; training it
  /// further starts from epoch 1.
  void lost(TrialId trial);
  /// The trial's job was cut short through no fault of its own, and its state holds `epochs`, which
  /// may be fewer than it reported. The search gives the job out again.
  void interrupt(TrialId trial, int epochs);

  /// Energy that a trial spent outside any report, such as saving a checkpoint, or crashing.
  void charge(TrialId trial, Joules energy);
  /// Energy that the tuner itself spent. It comes off the budget, and `auto` thinks less where
  /// thinking is dear beside training.
  void thought(Joules energy);

  /// For budgets in time or carbon, whose worth in energy becomes known as the study runs.
  void set_budget(Joules budget);
  /// For executors that learn from the first trials whether they can pause.
  void set_pausing(Pausing pausing);

  /// Set once no more jobs will be given out. Jobs still out may go on reporting.
  [[nodiscard]] std::optional<End> end() const;
  /// The budget in force, the default one included once the first trials have priced it.
  [[nodiscard]] std::optional<Joules> budget() const;
  [[nodiscard]] Joules spent() const;
  /// The last epoch of a trial with this configuration. 0 while that is unknown.
  [[nodiscard]] int last_epoch(const Config& config) const;

  [[nodiscard]] const Space& space() const;
  [[nodiscard]] const Options& options() const;
  [[nodiscard]] std::span<const Trial> trials() const;

  /// Trials whose state the search will never need again, each given once. Includes finished ones.
  std::vector<TrialId> take_released();
  /// Paused trials that still have their state, the one least likely to be resumed first.
  [[nodiscard]] std::vector<TrialId> expendable() const;

  /// Empty for a trial that failed or has not reported.
  [[nodiscard]] std::optional<Outcome> outcome(TrialId trial) const;
  /// The highest score.
  [[nodiscard]] std::optional<Outcome> top() const;
  /// The goal's pick. `lean` gives it at the epoch at which it came within the tolerance.
  [[nodiscard]] std::optional<Outcome> best() const;
  /// The configurations that a trial's weights went through: one, or more after PBT's exchanges.
  [[nodiscard]] std::vector<Stage> schedule(TrialId trial) const;
  /// The outcomes that no other beats in both score and energy, cheapest first.
  [[nodiscard]] std::vector<Outcome> pareto() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string_view to_string(Study::End end);

}  // namespace leanwatt::tune

#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "tune/axis.h"
#include "tune/lattice.h"
#include "tune/options.h"
#include "tune/trial.h"

namespace leanwatt::tune {

/// Energy, in joules, over a number of epochs.
struct Stretch {
  double energy = 0;
  double epochs = 0;
};

/// What the search knows of a trial, beyond what users see.
struct Progress {
  /// The trial's score after each of its reports, negated when minimising: more is always better.
  std::vector<double> merits;
  /// The epochs that its state holds.
  int held = 0;
  /// The epoch at which its weights were copied from a parent's, and what they had cost by then.
  Report inherited;
  /// Where its latest job ends, and where the search wants to see it again. A job ends sooner
  /// where the budget runs short.
  int until = 0;
  int due = 0;
  /// The first report, which holds the start-up.
  Stretch opening;
  /// The first reports after restarts from a checkpoint, with what saving those cost.
  Stretch reopening;
  int reopenings = 0;
  /// Reports of nothing but training.
  Stretch steady;
  /// The next report holds a start-up.
  bool starting = true;
  bool released = false;
  double sum = 0;
};

/// Everything that has happened in a study. The searches read it, and the Study writes it.
class History {
 public:
  History(Space space, Options options);
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] const Cube& cube() const { return cube_; }
  [[nodiscard]] const Options& options() const { return options_; }
  Options& options() { return options_; }

  [[nodiscard]] std::span<const Trial> trials() const { return trials_; }
  [[nodiscard]] const Trial& trial(TrialId id) const { return trials_[id]; }
  [[nodiscard]] const Progress& progress(TrialId id) const { return progress_[id]; }
  [[nodiscard]] TrialId next_id() const { return static_cast<TrialId>(trials_.size()); }
  [[nodiscard]] const std::set<TrialId>& running() const { return running_; }
  /// Trials whose cost is known apart from their start-up, or in full, in the order of becoming so.
  [[nodiscard]] std::span<const TrialId> timed() const { return timed_; }

  /// The last epoch that it reported.
  [[nodiscard]] int reached(TrialId id) const;
  /// It is done or has failed.
  [[nodiscard]] bool over(TrialId id) const;
  /// The index of its first report from `epoch` on, or else of its last. It must have one.
  [[nodiscard]] size_t report_at(TrialId id, int epoch) const;

  /// The last epoch of the longest training. 0 while that is unknown.
  [[nodiscard]] int horizon() const { return horizon_; }
  /// The horizon comes from trials that ended by themselves, so others may pass it.
  [[nodiscard]] bool open_ended() const;
  [[nodiscard]] int last_epoch(const Config& config) const;

  [[nodiscard]] const ConfigSet& tried() const { return tried_; }
  /// A new trial may have this configuration.
  [[nodiscard]] bool allows(const Config& config) const;
  /// Neither the trial limit nor the size of the space forbids another trial.
  [[nodiscard]] bool has_room() const;
  /// The next of the user's starting points.
  [[nodiscard]] std::optional<Config> next_start() const;
  /// A random configuration that is allowed. There must be room.
  [[nodiscard]] Config draw(Random& random) const;

  [[nodiscard]] Joules spent() const { return spent_; }
  [[nodiscard]] Joules thinking() const { return thinking_; }
  [[nodiscard]] int64_t jobs() const { return jobs_; }
  [[nodiscard]] int64_t epochs() const { return epochs_; }

  void start(const Job& job);
  void set_due(TrialId id, int epoch) { progress_[id].due = epoch; }
  void report(TrialId id, int epoch, double value, Joules energy);
  void charge(TrialId id, Joules energy);
  void think(Joules energy);
  /// Any state but running and paused releases the trial.
  void set_state(TrialId id, Trial::State state);
  void set_held(TrialId id, int epochs) { progress_[id].held = epochs; }
  std::vector<TrialId> take_released();

 private:
  void time(TrialId id, int epoch, Joules energy);
  [[nodiscard]] int epochs_in(const Config& config) const;

  Space space_;
  Cube cube_;
  Options options_;
  int horizon_ = 0;
  std::vector<Trial> trials_;
  std::vector<Progress> progress_;
  std::set<TrialId> running_;
  std::vector<TrialId> timed_;
  std::vector<TrialId> released_;
  ConfigSet tried_;
  /// A cursor: moving it changes no answer.
  mutable Lattice untried_;
  size_t starts_used_ = 0;
  Joules spent_;
  Joules thinking_;
  int64_t jobs_ = 0;
  int64_t epochs_ = 0;
};

}  // namespace leanwatt::tune

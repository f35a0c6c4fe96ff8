#pragma once

#include <deque>
#include <optional>
#include <set>

#include "core/error.h"
#include "jobs/measure/meter.h"
#include "jobs/tuning/checkpoints.h"
#include "jobs/tuning/executor.h"
#include "jobs/tuning/journal.h"

namespace leanwatt::jobs {

/// No trial has succeeded, and so many have failed that the rest would too.
class TrialsFail : public Error {
 public:
  using Error::Error;
};

/// Follows a study as it runs.
class Observer {
 public:
  virtual ~Observer() = default;
  /// Something that the user should read, once.
  virtual void note(const std::string& message) = 0;
  /// Called after every report, and several times a second.
  virtual void progress(const tune::Study& /*study*/, const Bill& /*bill*/) {}
  /// Whether the user has asked to stop.
  [[nodiscard]] virtual bool interrupted() = 0;
};

/// The one loop that takes jobs from a study, gives them to an executor, and tells the study what
/// came of them, until the study or its budget ends. Everything it refers to must outlive it.
class Driver {
 public:
  struct Setup {
    Journal& journal;
    Executor& executor;
    Checkpoints& checkpoints;
    Meter& meter;
    Observer& observer;
    /// It covers all that the meter sees, and `earlier`.
    std::optional<Budget> budget;
    /// What earlier runs of the study cost.
    Bill earlier;
    /// How long rows may wait before they are written. 0 where the study can be resumed.
    Seconds write_delay;
    /// Why the study has ended under these limits, if an earlier run saw that.
    std::optional<tune::Study::End> ended;
  };

  explicit Driver(Setup setup) : setup_(std::move(setup)), study_(setup_.journal.study()) {}

  /// Why the study ended, or nothing if it was interrupted. However it ends, no trial is left
  /// running. Throws TrialsFail.
  std::optional<tune::Study::End> run();

 private:
  void loop();
  void read_meter();
  void write_rows();
  void dispatch();
  void launch(const tune::Job& job);
  void handle(const Event& event);
  void note_failure(const Event& event);
  void extend_or_drop(tune::TrialId trial);
  void cut_short(const std::vector<Event>& events);
  void set_aside(tune::TrialId trial);
  void release();
  void make_room(size_t most_checkpoints);
  void wind_up();
  [[nodiscard]] bool is(tune::TrialId trial, tune::Trial::State state) const;
  [[nodiscard]] bool needed(tune::TrialId trial) const;

  Setup setup_;
  tune::Study& study_;
  Bill bill_;
  Seconds written_at_;
  Seconds reported_at_;
  Seconds longest_silence_;
  /// Jobs that wait for a process to finish saving the state that they start from.
  std::deque<tune::Job> queued_;
  /// Trials whose job the executor has.
  std::set<tune::TrialId> out_;
  /// Trials that the search is done with, whose memory or checkpoint is not yet freed.
  std::set<tune::TrialId> released_;
  std::vector<Event> failures_;
  bool succeeded_ = false;
};

}  // namespace leanwatt::jobs

#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "jobs/measure/bill.h"
#include "jobs/measure/run.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

struct LiveRun;

/// The share of a Meter's energy that one process tree uses. It must not outlive its meter.
class Tally {
 public:
  virtual ~Tally() = default;
  /// Energy so far, up to this instant. Never decreases. Concurrent tallies split shared devices.
  [[nodiscard]] virtual Joules read() = 0;
};

/// Meters this process and its descendants while it lives, and keeps the run's row in the ledger
/// up to date. A ledger that cannot be written is reported on stderr and never throws.
///
/// A meter includes those that its thread starts meanwhile, and on the main thread those of other
/// threads too. Meters that are side by side split the process's energy. Any thread may call it.
/// In the child of a fork it keeps its last figures, and writes nothing.
class Meter {
 public:
  struct Options {
    /// What a wrapper runs, for the record.
    std::vector<std::string> command;
    /// For coroutines, which take turns on one thread: it includes only the meters that name it as
    /// `within`, unscoped ones that name none, and those of other threads.
    bool scoped = false;
    const Meter* within = nullptr;
    /// For a program that does one job: it also pays for loading the program.
    bool with_start_up = false;
  };

  /// `kind` is the command or call that does the work, such as "tune". Throws UsageError for bad
  /// settings.
  Meter(std::string name, std::string kind, const MeterSettings& settings = {});
  Meter(std::string name, std::string kind, const MeterSettings& settings, Options options);
  /// Stops as `done`, or as `failed` while an exception unwinds.
  ~Meter();

  /// The run's key in the ledger.
  [[nodiscard]] const std::string& id() const;

  /// The cost so far, up to this instant. Takes microseconds.
  [[nodiscard]] Bill read();
  /// The same, with all else that the run's row holds.
  [[nodiscard]] Run run();
  /// Ends the run, and gives its final cost. Later calls give the same.
  Bill stop(RunState state = RunState::done, std::optional<int> exit_status = std::nullopt);

  /// Adds a sentence to the bill's notes.
  void note(std::string sentence);

  /// Follows `root`, a descendant of this process that is a subreaper, with all below it. `root`
  /// stays alive until the tally is gone.
  [[nodiscard]] std::unique_ptr<Tally> follow(pid_t root);

  /// ledger::Scribe::put, together with the run's own row. They are stored when it returns, unless
  /// stderr says otherwise.
  void record(std::string_view table, const Json& rows);

 private:
  std::unique_ptr<LiveRun> live_;
  int exceptions_;
};

}  // namespace leanwatt::jobs

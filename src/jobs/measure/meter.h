#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <string_view>

#include "core/json.h"
#include "jobs/measure/bill.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

enum class RunState { running, done, failed, interrupted };

/// The share of a Meter's energy that one process tree uses. It must not outlive its meter.
class Tally {
 public:
  virtual ~Tally() = default;
  /// Energy so far, up to this instant. Never decreases. Concurrent tallies split shared devices.
  [[nodiscard]] virtual Joules read() = 0;
};

/// Meters this process and its descendants while it lives, and keeps the run's row in the ledger
/// up to date. A ledger that cannot be written is reported on stderr and never throws.
class Meter {
 public:
  /// `kind` is the command or call that does the work, such as "tune". Throws UsageError for bad
  /// settings.
  Meter(std::string name, std::string kind, const MeterSettings& settings);
  /// Stops as `done`, or as `failed` while an exception unwinds.
  ~Meter();

  /// The run's key in the ledger.
  [[nodiscard]] const std::string& id() const;

  /// The cost so far, up to this instant. Takes microseconds.
  [[nodiscard]] Bill read();
  /// Ends the run, and gives its final cost.
  Bill stop(RunState state = RunState::done);

  /// Follows `root`, a descendant of this process that is a subreaper, with all below it. `root`
  /// stays alive until the tally is gone.
  [[nodiscard]] std::unique_ptr<Tally> follow(pid_t root);

  /// Ledger::put, in a way that is safe in any process. The rows are stored by the time stop()
  /// returns.
  void record(std::string_view table, const Json& rows);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace leanwatt::jobs

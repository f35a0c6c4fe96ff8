#pragma once

#include <functional>
#include <memory>
#include <set>

#include "jobs/measure/meter.h"
#include "jobs/tuning/checkpoints.h"
#include "jobs/tuning/executor.h"
#include "jobs/tuning/remote/outbox.h"

namespace leanwatt::jobs {

/// A worker's end of protocol.h: runs the driver's jobs on an executor of this machine, and meters
/// this process. It changes the process's environment and working folder, so there is one in each.
class Agent {
 public:
  /// What an executor needs. It all lives as long as the executor.
  struct Site {
    Meter& meter;
    Checkpoints& checkpoints;
    std::filesystem::path logs;
    /// In bytes.
    uint64_t memory_cap = 0;
    std::function<void(const std::string&)> note;
  };

  struct Guest {
    std::unique_ptr<Executor> executor;
    /// Takes what all trials have shown so far, and gives what this worker's have. May be empty.
    std::function<Json(const Json&)> share_habits;
  };

  /// `setup` is the first call's. `scratch` is an empty folder, and `share` is this worker's part
  /// of its node. Make it on the main thread, so that it meters all threads. Throws UsageError.
  Agent(const Json& setup, std::filesystem::path scratch, double share,
        const std::function<Guest(const Site&)>& invite);

  /// Returns within an epoch or a fraction of a second.
  Json serve(const Json& call);
  /// The reply that says that a call goes on. Any thread may ask for it.
  Json bill();

 private:
  bool enter_folder(const Json& setup);
  void obey(const Json& item);
  void pass_on(const Event& event);
  void send_checkpoint(tune::TrialId trial, std::optional<int> job_goes_on_after);
  void send_log(tune::TrialId trial);
  void send_spans();

  std::filesystem::path scratch_;
  bool stepwise_;
  std::unique_ptr<Meter> meter_;
  Checkpoints checkpoints_;
  Outbox outbox_;
  Guest guest_;
  std::optional<Assignment> job_;
  /// Trials whose checkpoint can go once the outbox is empty.
  std::set<tune::TrialId> departed_;
  std::set<std::string> spans_sent_;
  Seconds checkpoint_sent_at_;
  Seconds spans_sent_at_;
};

}  // namespace leanwatt::jobs

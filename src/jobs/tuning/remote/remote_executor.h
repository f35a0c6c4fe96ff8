#pragma once

#include <functional>

#include "jobs/tuning/checkpoints.h"
#include "jobs/tuning/remote/crew.h"

namespace leanwatt::jobs {

/// Runs trials on a cluster's workers, each of which has an executor of its own. A trial that waits
/// in memory goes on where it is, unless that worker is busy and a checkpoint can move it. Every
/// job's checkpoint comes back to the driver, so no disk is shared and no worker is indispensable.
class RemoteExecutor final : public Executor, private Crew::Listener {
 public:
  struct Setup {
    Cluster cluster;
    /// describe_command(), or null for a Python function, which the relay has.
    Json command;
    tune::Pausing pausing = tune::Pausing::free;
    /// In bytes, for all workers together.
    std::optional<uint64_t> memory_cap;
    MeterSettings settings;
    std::filesystem::path logs;
    /// Tells the user something.
    std::function<void(const std::string&)> note;
    /// What earlier runs' trials showed, and who is told when that grows. Both are optional.
    Json habits = Json::object();
    std::function<void(const Json&)> learnt;
  };

  /// `checkpoints` and `meter` must outlive it.
  RemoteExecutor(Setup setup, Checkpoints& checkpoints, Meter& meter);

  [[nodiscard]] tune::Pausing pausing() const override;
  [[nodiscard]] size_t vacancies() const override;
  void start(const Assignment& assignment) override;
  std::vector<Event> wait() override;
  Joules stop(tune::TrialId trial) override;
  [[nodiscard]] bool can_restart(tune::TrialId trial) const override;
  [[nodiscard]] bool crowded() override;
  [[nodiscard]] bool crowds(tune::TrialId trial) const override;
  [[nodiscard]] bool in_memory(tune::TrialId trial) const override;
  void close() override;

 private:
  void heard(Worker& worker, const Json& item) override;
  void died(Worker& worker) override;
  void note(const std::string& message) override;

  /// A function stands still between its reports, and its checkpoint with it.
  [[nodiscard]] bool stepwise() const { return setup_.command.is_null(); }
  [[nodiscard]] Worker* home_of(tune::TrialId trial);
  void place();
  void hand_over(const Assignment& assignment, Worker& worker);
  void evict(tune::TrialId trial, Worker& worker, bool keep);
  void handle(Worker& worker, Event event, bool in_memory);
  void write_log(const Json& item) const;

  Setup setup_;
  Checkpoints& checkpoints_;
  Crew crew_;
  std::deque<Assignment> waiting_;
  /// The worker of each trial that runs, or waits in memory.
  std::map<tune::TrialId, int> homes_;
  /// Trials whose checkpoint was taken from a process that may have been writing it.
  std::set<tune::TrialId> suspect_;
  /// How many workers have died under each trial after each epoch.
  std::map<std::pair<tune::TrialId, int>, int> deaths_;
  std::set<std::string> noted_;
  std::vector<Event> events_;
  bool just_started_ = false;
};

/// For Options::workers. How many jobs are really out is up to RemoteExecutor::vacancies().
inline constexpr int most_remote_jobs = 2 * Cluster::most_workers;

/// The most workers that a study under these options can keep busy.
int useful_workers(const tune::Options& options);

}  // namespace leanwatt::jobs

#pragma once

#include <functional>
#include <map>
#include <set>

#include "jobs/tuning/checkpoints.h"
#include "jobs/tuning/command_template.h"
#include "jobs/tuning/command_trial.h"

namespace leanwatt::jobs {

/// How a command's trials pause, as far as the command line shows it.
tune::Pausing pausing_of(const CommandTemplate& command);

/// Runs each trial as a command. With {checkpoint} and {until} it pauses by exiting. With {until}
/// alone it cannot pause. Any other is frozen in place.
class CommandExecutor final : public Executor {
 public:
  struct Setup {
    CommandTemplate command;
    CommandRules rules;
    std::vector<Slot> slots;
    tune::Pausing pausing;
    std::filesystem::path logs;
    /// In bytes, for all frozen trials together.
    std::optional<uint64_t> memory_cap;
    /// Tells the user something, once.
    std::function<void(const std::string&)> note;
    /// Called with habits() when the trials have shown a new one.
    std::function<void(const Json&)> learnt;
  };

  /// `checkpoints` and `meter` must outlive it.
  CommandExecutor(Setup setup, Checkpoints& checkpoints, Meter& meter);

  [[nodiscard]] tune::Pausing pausing() const override { return setup_.pausing; }
  void start(const Assignment& assignment) override;
  std::vector<Event> wait() override;
  Joules stop(tune::TrialId trial) override;
  [[nodiscard]] bool can_restart(tune::TrialId trial) const override;
  [[nodiscard]] bool crowded() override;
  [[nodiscard]] bool in_memory(tune::TrialId trial) const override;

  /// The fields of Habits, and the `metric`, which is "" until it is known.
  [[nodiscard]] Json habits() const;
  /// Adds the habits that trials have shown in an earlier run, or on another worker.
  void adopt(const Json& habits);

 private:
  struct Live {
    std::unique_ptr<CommandTrial> process;
    size_t slot = 0;
    /// In bytes, when it was last frozen.
    uint64_t memory = 0;
  };

  [[nodiscard]] size_t free_slot() const;
  [[nodiscard]] uint64_t memory_cap() const;
  void weigh(Live& live);
  void reinterpret(Event& end, const CommandTrial& process);

  Setup setup_;
  Checkpoints& checkpoints_;
  Meter& meter_;
  std::map<tune::TrialId, Live> live_;
  /// Trials whose checkpoint was written by a process that was killed, so it may be torn.
  std::set<tune::TrialId> suspect_;
  uint64_t largest_ = 0;
};

}  // namespace leanwatt::jobs

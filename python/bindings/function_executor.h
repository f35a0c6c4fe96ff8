#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "jobs/measure/meter.h"
#include "jobs/tuning/checkpoints.h"
#include "jobs/tuning/executor.h"
#include "random_state.h"
#include "space.h"

namespace leanwatt::python {

/// What a user's function is given: lw.Trial.
struct Trial {
  nanobind::dict params;
  jobs::Assignment assignment;
  /// The epochs that its checkpoint held when the function was called.
  int start = 0;
  /// Empty once the study is over.
  std::weak_ptr<jobs::Checkpoints*> checkpoints;
};

/// Runs trials in this process, one at a time, as calls of a Python function that returns a score
/// or yields one for each epoch. Use it only while holding the GIL.
class FunctionExecutor final : public jobs::Executor {
 public:
  /// `memory_cap` is in bytes. All references must outlive it.
  FunctionExecutor(nanobind::callable function, const SearchSpace& space,
                   std::optional<uint64_t> memory_cap, jobs::Checkpoints& checkpoints,
                   jobs::Meter& meter);

  [[nodiscard]] tune::Pausing pausing() const override { return tune::Pausing::free; }
  void start(const jobs::Assignment& assignment) override;
  std::vector<jobs::Event> wait() override;
  Joules stop(tune::TrialId trial) override;
  [[nodiscard]] bool can_restart(tune::TrialId trial) const override;
  [[nodiscard]] bool crowded() override;
  [[nodiscard]] bool in_memory(tune::TrialId trial) const override;

  /// What the first trial to raise raised.
  [[nodiscard]] const nanobind::object& first_exception() const { return first_exception_; }
  [[nodiscard]] bool interrupted() const { return interrupted_; }

 private:
  struct Live {
    nanobind::object trial;
    /// Empty until the function has been called.
    nanobind::object epochs;
    int epoch = 0;
    RandomState random;

    ~Live();
  };

  void step(Live& live, std::vector<jobs::Event>& events);
  jobs::Event explain(const nanobind::python_error& error);
  jobs::Event event(jobs::Event::Kind kind, std::string reason = {});
  void weigh();

  nanobind::callable function_;
  const SearchSpace& space_;
  std::optional<uint64_t> memory_cap_;
  std::shared_ptr<jobs::Checkpoints*> checkpoints_;
  jobs::Meter& meter_;
  /// Trials whose checkpoint an earlier run left.
  std::set<tune::TrialId> suspect_;
  std::map<tune::TrialId, Live> live_;
  /// Of paused trials that are left with their checkpoint alone.
  std::map<tune::TrialId, RandomState> evicted_;
  std::optional<jobs::Assignment> current_;
  Joules counted_;
  nanobind::object first_exception_;
  bool interrupted_ = false;
  /// How many paused trials fit, as far as is known.
  size_t room_;
  /// In bytes: the process after its first trial, and at its largest since.
  uint64_t base_memory_ = 0;
  uint64_t peak_memory_ = 0;
  size_t weighed_with_ = 0;
};

}  // namespace leanwatt::python

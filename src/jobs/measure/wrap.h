#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/budget.h"
#include "jobs/measure/run.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

struct WrapRequest {
  /// Not empty. No shell sees it.
  std::vector<std::string> command;
  /// The default is the program's name, with its script's if it has one.
  std::optional<std::string> name;
  /// The first that is spent ends the job, with SIGTERM and after `grace` with SIGKILL.
  std::vector<Budget> budgets;
  Seconds grace{10};
};

struct Wrapped {
  Run run;
  /// As waitpid() gave it.
  int wait_status = 0;
  /// Why the command could not be started, or "".
  std::string failure;
};

/// Runs a command on this process's streams and terminal, and meters all that it starts. It takes
/// this process over: its signals go to the command, and orphans become its children. If this
/// process is killed, so is the command. Throws UsageError for bad settings.
Wrapped wrap(const WrapRequest& request, const MeterSettings& settings);

}  // namespace leanwatt::jobs

#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace leanwatt::jobs {

/// A command that shares our streams and process group, below a guard. The guard is our child. It
/// ends as the command does, and if we are killed it kills all that the command has started.
struct Guarded {
  pid_t guard = 0;
  pid_t command = 0;
  /// The errno that kept the command from starting, or 0.
  int error = 0;
};

/// All signals must be blocked. `prepare` is called in the command's process, just before exec.
Guarded start_guarded(std::vector<std::string> command, const std::function<void()>& prepare);

/// Our descendants that still run. The scribes of meters among them end by themselves.
std::vector<pid_t> working_descendants();

}  // namespace leanwatt::jobs

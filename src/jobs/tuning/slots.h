#pragma once

#include <optional>
#include <vector>

#include "process/child.h"

namespace leanwatt::jobs {

/// One worker's share of the machine.
struct Slot {
  std::vector<int> cpus;
  /// Thread counts, and the GPUs that it may use.
  process::Environment variables;
};

/// Shares out the cores and GPUs that this job was given. Without `workers` there is one, or as
/// many as the GPUs can serve. Throws UsageError if there are too few GPUs.
std::vector<Slot> share_machine(std::optional<int> workers, std::optional<double> gpus_per_trial);

}  // namespace leanwatt::jobs

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "energy/process_tree.h"
#include "energy/sensor.h"

namespace leanwatt::energy {

/// The part of one GPU that is this job's.
struct GpuShare {
  /// From 0 to 1.
  double ours = 0;
  /// False where others may have used the part that is billed.
  bool certain = true;
  /// `ours`, by group. Empty where the driver's pids are not ours to read.
  std::map<Group, double> groups;
};

/// What is known of the job's processes.
struct GpuClients {
  std::function<std::optional<Group>(pid_t)> group_of;
  /// How many of them compute on a GPU. It is slow, and asked only where no pid matches.
  std::function<int()> count;
  /// Whether they are in a pid namespace, where drivers give the host's pids.
  bool contained = false;
};

/// Splits each GPU between the job and others, by what its driver says of its `users`.
std::vector<GpuShare> share_gpus(std::span<const std::optional<GpuUsers>> users,
                                 const GpuClients& clients);

}  // namespace leanwatt::energy

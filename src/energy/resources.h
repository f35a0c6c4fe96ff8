#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace leanwatt::energy {

/// The CPUs of this thread's affinity mask, in order.
std::vector<int> allowed_cpus();

/// The cores that this job may use: the least of its affinity mask and its cgroups' quotas.
double cpu_capacity();

/// The bytes that this job may use: the least of the machine's memory and its cgroups' limits.
uint64_t memory_capacity();

/// Every process below `root`, parents before their children. `root` itself is left out.
std::vector<pid_t> descendants(pid_t root);

/// The resident bytes of `root` and its descendants, shared pages counted once. Takes milliseconds.
uint64_t tree_memory(pid_t root);

/// Whether `root` or a descendant has a GPU's device file open.
bool holds_gpu(pid_t root);

/// The GPUs that this job may use, each as a value for CUDA_VISIBLE_DEVICES.
std::vector<std::string> visible_gpus();

}  // namespace leanwatt::energy

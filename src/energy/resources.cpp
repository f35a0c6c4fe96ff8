#include "energy/resources.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/text.h"
#include "energy/cgroup.h"
#include "energy/nvidia_devices.h"
#include "energy/process_info.h"

namespace leanwatt::energy {

std::vector<int> allowed_cpus() {
  std::array<cpu_set_t, 8> mask{};
  sched_getaffinity(0, sizeof mask, mask.data());
  std::vector<int> cpus;
  for (size_t cpu = 0; cpu < mask.size() * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

double cpu_capacity() {
  const auto allowed = static_cast<double>(allowed_cpus().size());
  return std::min(allowed, cgroup_cores().value_or(allowed));
}

uint64_t memory_capacity() {
  const double installed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  return static_cast<uint64_t>(std::min(installed, cgroup_bytes().value_or(installed)));
}

std::vector<pid_t> descendants(pid_t root) {
  std::vector<pid_t> found = children(root);
  for (size_t next = 0; next < found.size(); ++next) found.append_range(children(found[next]));
  return found;
}

uint64_t tree_memory(pid_t root) {
  std::vector<pid_t> tree = descendants(root);
  tree.push_back(root);
  double bytes = 0;
  for (const pid_t pid : tree) {
    const auto status = process_status(pid);
    if (status) bytes += proportional_bytes(pid).value_or(status->resident_bytes);
  }
  return static_cast<uint64_t>(bytes);
}

bool holds_gpu(pid_t root) {
  return has_gpu_open(root) || std::ranges::any_of(descendants(root), has_gpu_open);
}

std::vector<std::string> visible_gpus() {
  std::vector<std::string> ids;
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) {
    const Nvml nvml;
    if (!nvml.loaded() || nvml.call("nvmlInit_v2") != Nvml::success) return ids;
    // CUDA may count the boards in another order, but with the same numbers.
    const size_t count = visible_devices(nvml).size();
    while (ids.size() < count) ids.push_back(std::to_string(ids.size()));
    return ids;
  }
  for (const auto id : split(list, ',')) {
    if (trim(id).empty() || trim(id).starts_with('-')) break;
    ids.emplace_back(trim(id));
  }
  return ids;
}

}  // namespace leanwatt::energy

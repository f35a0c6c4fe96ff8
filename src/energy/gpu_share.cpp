#include "energy/gpu_share.h"

#include <set>

namespace leanwatt::energy {

std::vector<GpuShare> share_gpus(std::span<const std::optional<GpuUsers>> users,
                                 const GpuClients& clients) {
  std::vector<GpuShare> shares(users.size());
  std::set<pid_t> strangers;
  bool matched = false;
  bool unlisted = false;
  for (size_t gpu = 0; gpu < users.size(); ++gpu) {
    unlisted = unlisted || !users[gpu];
    if (!users[gpu]) continue;
    double all = 0;
    for (const auto& [pid, work] : *users[gpu]) all += work;
    for (const auto& [pid, work] : *users[gpu]) {
      if (const std::optional<Group> group = clients.group_of(pid)) {
        matched = true;
        shares[gpu].ours += work / all;
        shares[gpu].groups[*group] += work / all;
      } else {
        strangers.insert(pid);
      }
    }
  }
  const bool disguised = clients.contained && !matched && !strangers.empty();
  const size_t count = disguised || unlisted ? clients.count() : 0;
  if (count == 0) return shares;
  // The job computes on a GPU under pids that cannot be matched: its share is unknown, not zero.
  for (size_t gpu = 0; gpu < users.size(); ++gpu) {
    if (!users[gpu]) {
      shares[gpu] = {.ours = 1, .certain = false};
    } else if (disguised && !users[gpu]->empty()) {
      shares[gpu] = {.ours = 1, .certain = strangers.size() <= count};
    }
  }
  return shares;
}

}  // namespace leanwatt::energy

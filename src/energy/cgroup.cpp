#include "energy/cgroup.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/text.h"
#include "energy/kernel_files.h"

namespace leanwatt::energy {
namespace {

bool lists(std::string_view commas, std::string_view name) {
  return std::ranges::contains(split(commas, ','), name);
}

/// This process's cgroup in the hierarchy of a v1 controller, or in v2 for an empty one.
std::optional<std::string> membership(const std::string& root, std::string_view controller) {
  const std::string text = read_text(root + "/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(text, '\n')) {
    const auto parts = split(line, ':');
    if (parts.size() < 3) continue;
    if (controller.empty() ? parts[1].empty() : lists(parts[1], controller)) {
      return std::string(parts[2].begin(), line.end());
    }
  }
  return std::nullopt;
}

/// That cgroup's folder, then those of its ancestors as far as they are mounted.
std::vector<std::string> folders(const std::string& root, std::string_view controller) {
  const auto group = membership(root, controller);
  if (!group) return {};
  const std::string mounts = read_text(root + "/proc/self/mountinfo").value_or("");
  for (const std::string_view line : split(mounts, '\n')) {
    if (!line.contains(controller.empty() ? " - cgroup2 " : " - cgroup ")) continue;
    const auto fields = words(line);
    if (fields.size() < 5 || !(controller.empty() || lists(fields.back(), controller))) continue;
    const std::string_view top = fields[3];
    if (!group->starts_with(top)) continue;
    std::vector found = {root + std::string(fields[4])};
    for (const auto name : split(std::string_view(*group).substr(top.size()), '/')) {
      if (!name.empty()) found.push_back(found.back() + "/" + std::string(name));
    }
    std::ranges::reverse(found);
    return found;
  }
  return {};
}

void tighten(std::optional<double>& limit, std::optional<double> other) {
  if (other && *other > 0 && std::isfinite(*other))
    limit = std::min(limit.value_or(*other), *other);
}

std::optional<double> ratio(std::optional<double> quota, std::optional<double> period) {
  return quota && period ? std::optional(*quota / *period) : std::nullopt;
}

}  // namespace

std::optional<double> cgroup_cores(const std::string& root) {
  std::optional<double> cores;
  for (const std::string& folder : folders(root, "")) {
    const std::string text = read_word(folder + "/cpu.max");
    const auto both = words(text);
    if (both.size() == 2) tighten(cores, ratio(parse_number(both[0]), parse_number(both[1])));
  }
  for (const std::string& folder : folders(root, "cpu")) {
    tighten(cores, ratio(read_number(folder + "/cpu.cfs_quota_us"),
                         read_number(folder + "/cpu.cfs_period_us")));
  }
  return cores;
}

std::optional<double> cgroup_bytes(const std::string& root) {
  std::optional<double> bytes;
  for (const std::string& folder : folders(root, "")) {
    tighten(bytes, read_number(folder + "/memory.max"));
  }
  for (const std::string& folder : folders(root, "memory")) {
    tighten(bytes, read_number(folder + "/memory.limit_in_bytes"));
  }
  return bytes;
}

}  // namespace leanwatt::energy

#pragma once

#include <optional>
#include <string>

namespace leanwatt::energy {

// `root` stands before every path, so that tests can supply /proc and /sys.

/// The tightest CPU quota of this process's cgroups and their ancestors, v1 or v2, in cores.
std::optional<double> cgroup_cores(const std::string& root = "");

/// The tightest memory limit, likewise, in bytes.
std::optional<double> cgroup_bytes(const std::string& root = "");

}  // namespace leanwatt::energy

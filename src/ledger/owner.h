#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace leanwatt::ledger {

/// Names a living process among those of all hosts, boots and containers that may share a ledger.
std::string process_identity(pid_t pid);

/// Whether that process still lives. Empty for one that cannot be seen from here.
std::optional<bool> is_alive(std::string_view identity);

}  // namespace leanwatt::ledger

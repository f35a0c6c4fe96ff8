#include "ledger/owner.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "energy/kernel_files.h"
#include "energy/process_info.h"

namespace leanwatt::ledger {
namespace {

/// Pids mean the same to all who share this. Users differ too, as /proc may hide others' processes.
std::string place() {
  struct stat space{};
  stat("/proc/self/ns/pid", &space);
  return fmt::format("{}:{}:{}:", energy::read_word("/proc/sys/kernel/random/boot_id"),
                     space.st_ino, getuid());
}

}  // namespace

std::string process_identity(pid_t pid) {
  const auto status = energy::process_status(pid);
  return fmt::format("{}{}:{}", place(), pid, status && !status->zombie ? status->birth : 0);
}

std::optional<bool> is_alive(std::string_view identity) {
  const std::string here = place();
  if (!identity.starts_with(here)) return std::nullopt;
  identity.remove_prefix(here.size());
  const auto pid = parse_number(identity.substr(0, identity.find(':')));
  return process_identity(static_cast<pid_t>(pid.value_or(0))).substr(here.size()) == identity;
}

}  // namespace leanwatt::ledger

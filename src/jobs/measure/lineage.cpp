#include "jobs/measure/lineage.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <optional>
#include <random>

#include "core/digest.h"
#include "energy/process_info.h"

namespace leanwatt::jobs {
namespace {

/// Run N locks the byte at `top` - N, because Linux reports a holder's lowest lock first.
constexpr int64_t top = std::numeric_limits<int64_t>::max() - 1;

int64_t random_start() {
  std::random_device device("/dev/urandom");
  return static_cast<int64_t>((uint64_t{device()} << 32U | device()) >> 2U);
}

/// -1 for another user's process. Never the number of a standard stream that the user has closed.
int open_file_of(pid_t pid) {
  const int first = open(fmt::format("/proc/{}/auxv", pid).c_str(), O_RDONLY | O_CLOEXEC);
  if (first < 0 || first > STDERR_FILENO) return first;
  const int moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  return moved;
}

flock byte_of(const std::string& id, short type) {
  int64_t number = 0;
  std::from_chars(id.data(), id.data() + id.size(), number, 16);
  return {.l_type = type, .l_start = top - std::max(number, int64_t{0}), .l_len = 1};
}

/// The latest open run in `range` of a process's file.
std::optional<std::string> open_run(int file, flock range) {
  if (fcntl(file, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK) return std::nullopt;
  return format_id(top - range.l_start);
}

}  // namespace

Lineage::Lineage() : next_(random_start()), own_(open_file_of(getpid())) {
  for (pid_t pid = getppid(); pid > 0;) {
    if (const int file = open_file_of(pid); file >= 0) ancestors_.push_back(file);
    const auto status = energy::process_status(pid);
    pid = status ? status->parent : 0;
  }
  if (const char* named = std::getenv("LEANWATT_PARENT")) named_ = named;
}

std::string Lineage::open() {
  std::string id = format_id(next_++);
  flock byte = byte_of(id, F_RDLCK);
  fcntl(own_, F_OFD_SETLK, &byte);
  return id;
}

void Lineage::close(const std::string& id) {
  flock byte = byte_of(id, F_UNLCK);
  fcntl(own_, F_OFD_SETLK, &byte);
}

std::string Lineage::parent() const {
  for (const int file : ancestors_) {
    const auto latest = open_run(file, {.l_type = F_WRLCK});
    if (latest) return open_run(file, byte_of(named_, F_WRLCK)) ? named_ : *latest;
  }
  return named_;
}

void Lineage::disown() {
  ::close(own_);
  for (const int file : ancestors_) ::close(file);
}

}  // namespace leanwatt::jobs

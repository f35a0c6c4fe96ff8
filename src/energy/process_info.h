#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/units.h"

namespace leanwatt::energy {

/// What /proc/PID/stat says of a process.
struct ProcessStatus {
  std::string name;
  pid_t parent = 0;
  /// Clock ticks since boot. With the pid, it names one process for good.
  uint64_t birth = 0;
  /// The CPU time of the children that it has waited for, in whole clock ticks.
  Seconds reaped;
  double resident_bytes = 0;
  int threads = 1;
  bool stopped = false;
  bool zombie = false;
  /// It forked and has not called exec, so it may share most of its pages with its parent.
  bool forked = false;
  /// It ignores SIGCHLD, so the kernel discards its children's CPU time.
  bool discards_children = false;
};

std::optional<ProcessStatus> process_status(pid_t pid);

/// Empty if the clock's process or thread is gone.
std::optional<Seconds> read_clock(clockid_t clock);

/// A clock that never jumps, and stands still while the machine sleeps.
inline Seconds steady_now() { return *read_clock(CLOCK_MONOTONIC); }

/// Since 1970.
inline Seconds calendar_now() { return *read_clock(CLOCK_REALTIME); }

/// Seconds in one of the clock ticks that /proc counts in.
double clock_tick();

std::vector<pid_t> children(pid_t pid);

/// Resident bytes, with each shared page split among its users (PSS). Takes milliseconds.
std::optional<double> proportional_bytes(pid_t pid);

struct Residence {
  double anonymous_bytes = 0;
  /// Files and shared memory, which other processes may map too.
  double mapped_bytes = 0;
};

/// Zeros if the process is gone.
Residence residence(pid_t pid);

/// The bytes that a process has written and shares with no other. Takes milliseconds.
std::optional<double> private_bytes(pid_t pid);

/// Whether this one process has a file open whose path `wanted` accepts.
bool has_open(pid_t pid, bool (*wanted)(std::string_view path));

/// Whether this one process has a GPU's device file open.
bool has_gpu_open(pid_t pid);

}  // namespace leanwatt::energy

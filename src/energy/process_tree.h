#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <vector>

#include "energy/process_info.h"

namespace leanwatt::energy {

/// A part of the tree: the pid of a followed root for all below it, and `rest` for all else.
using Group = pid_t;
inline constexpr Group rest = 0;

/// Follows the CPU time and the memory of this process and all its descendants. A process that has
/// not run since the last look costs one read of its clock. Use from one thread at a time.
class ProcessTree {
 public:
  struct Use {
    /// Since the last sample.
    Seconds cpu;
    /// Resident now, with what its processes share counted once.
    double bytes = 0;
  };

  ProcessTree();

  [[nodiscard]] std::map<Group, Use> sample();

  /// Makes a group of `root`, a descendant, and all that it starts from now on.
  void follow(pid_t root);
  void release(pid_t root);

  /// Also knows those that have ended since forget_departed().
  [[nodiscard]] std::optional<Group> group_of(pid_t pid) const;
  void forget_departed() { departed_.clear(); }
  [[nodiscard]] std::vector<pid_t> pids() const;

  /// Whether a process ignores SIGCHLD, which leaves its brief children in nobody's account.
  [[nodiscard]] bool loses_children() const;

 private:
  struct Member {
    pid_t pid = 0;
    Group group = rest;
    clockid_t clock = 0;
    ProcessStatus status;
    Seconds own;
    Residence memory;
    /// Anonymous bytes that it still shares with the process that it forked from.
    double inherited = 0;
    /// `newest_pid_` when its children were last listed.
    std::optional<double> listed;
    bool gone = false;
  };

  /// CPU time that was counted while a process lived, and that its reaper's total will show again.
  struct Debt {
    Seconds owed;
    /// How much of it arose since the last review.
    Seconds recent;
  };

  /// What one group did in one sample.
  struct Growth {
    Seconds own;
    Seconds reaped;
    double anonymous = 0;
    double mapped = 0;
  };

  Member* find(pid_t pid);
  void adopt(pid_t pid, Group group, double parent_bytes);
  void adopt_children(size_t index);
  void update_self(Growth& growth, Seconds now);
  bool update(Member& member, Growth& growth, bool review);
  void depart(Member& member);
  void measure_sharing();

  /// This process first, and every parent before its children.
  std::vector<Member> members_;
  std::map<Group, Debt> debts_;
  std::map<pid_t, Group> departed_;
  std::optional<double> newest_pid_;
  Seconds memory_read_;
  Seconds listed_at_;
  Seconds next_review_;
  size_t sharing_turn_ = 0;
};

}  // namespace leanwatt::energy

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace leanwatt::jobs {

/// Ties runs to those of the processes above this one, which meter it too, however and whenever it
/// was started. Use from one thread at a time.
///
/// A process shows its open runs as locks on its own /proc/PID/auxv, one byte for each. Only its
/// user can open that file, asking costs one system call, and nothing outlasts the process.
class Lineage {
 public:
  Lineage();

  /// A new run's id. Processes below this one see the run until it is closed.
  std::string open();
  void close(const std::string& id);

  /// The run of another process that includes this one now: the latest open run of the nearest
  /// ancestor that has any, unless LEANWATT_PARENT names another of them. Failing that, whatever
  /// LEANWATT_PARENT names, or "".
  [[nodiscard]] std::string parent() const;

  /// In the child of a fork: lets go of the parent's files.
  void disown();

 private:
  /// Counts up from a random start, so that a burst of rows touches few pages of the index.
  int64_t next_;
  int own_;
  /// Nearest first.
  std::vector<int> ancestors_;
  std::string named_;
};

}  // namespace leanwatt::jobs

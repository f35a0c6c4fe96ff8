#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "energy/account.h"

namespace leanwatt::energy {

/// A stretch of work in this process. It includes the spans within it, and splits the process's
/// usage with those beside it.
struct Span {
  Account account;
  /// Its owner's name for it.
  std::string id;
  /// As a coroutine's: of its thread's later spans, only those that name it, or are unscoped and
  /// name none, lie within it. Otherwise all do.
  bool scoped = false;

  // The rest is kept by Spans.
  std::shared_ptr<Span> parent;
  pid_t thread = 0;
  bool open = false;
  bool has_child = false;
  bool has_child_on_thread = false;
  Usage received;
};

/// The open spans of this process, and how they split its usage. Use from one thread at a time.
class Spans {
 public:
  Spans();

  /// Opens `span` on the calling thread. Its parent is the latest of `within` and the thread's
  /// spans that can hold it; failing those, on another thread than the main one, the main one's
  /// latest.
  void open(const std::shared_ptr<Span>& span, std::shared_ptr<Span> within);
  void close(Span& span);

  /// Hands out what the process used in the `time` since the last call. Each thread's spans get
  /// that thread's CPU time, and what helper threads and children used in proportion to it.
  void share(const Usage& usage, Seconds time, bool lost_children);

  /// In the order of opening.
  [[nodiscard]] const std::vector<std::shared_ptr<Span>>& all() const { return open_; }

 private:
  /// A thread that has open spans, or the main one.
  struct Lane {
    Seconds clock;
    Seconds own;
    double weight = 0;
    /// Its spans with no child on the same thread, which split its usage equally.
    int tips = 0;
    /// One of them has no child at all, so it is not merely waiting for others.
    bool working = false;
  };

  void survey();

  pid_t main_;
  std::map<pid_t, Lane> lanes_;
  std::vector<std::shared_ptr<Span>> open_;
};

}  // namespace leanwatt::energy

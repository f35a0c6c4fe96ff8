#pragma once

#include <map>
#include <memory>
#include <string>

#include "energy/machine.h"
#include "energy/spans.h"

namespace leanwatt::energy {

/// Splits a machine's energy between the spans and the process trees of this process, so that their
/// shares and the remainder add up to each sensor's total. Use from one thread at a time.
///
/// CPU time and memory are read at every call, which takes microseconds. Sensors are slower and
/// coarser, so they are read at most ten times a second, and when a span at least that long ends.
class Accountant {
 public:
  /// `root` is as for Machine.
  explicit Accountant(std::string root);

  /// As Spans::open.
  void open(const std::shared_ptr<Span>& span, std::shared_ptr<Span> within);
  void close(Span& span);
  /// Charges a span that has just opened with this process's CPU time so far, as an estimate.
  void add_start_up(Span& span) const;

  /// Keeps an account for `root`, a descendant of this process, and all below it.
  void follow(pid_t root, std::shared_ptr<const Model> model);
  void release(pid_t root);

  /// Brings every account up to this instant. Call it every few seconds, or counters wrap unseen.
  void update();

  // As of the last call above.
  [[nodiscard]] Cost cost(const Span& span) const { return span.account.cost(last_); }
  [[nodiscard]] Cost cost(pid_t root) const { return groups_.at(root).cost(last_); }

  [[nodiscard]] const Spans& spans() const { return spans_; }
  [[nodiscard]] const Sensors& sensors() const { return machine_.sensors(); }

 private:
  void observe();
  void settle();

  Machine machine_;
  ProcessTree tree_;
  Spans spans_;
  std::map<Group, Account> groups_;
  std::map<Group, ProcessTree::Use> uses_;
  Window last_;
  Seconds observed_;
  Seconds settled_;
  /// The tree's CPU time since `settled_`.
  Seconds cpu_;
};

}  // namespace leanwatt::energy

#pragma once

#include <memory>

#include "energy/timeline.h"
#include "energy/trace.h"
#include "energy/window.h"

namespace leanwatt::energy {

/// What some work has cost, and what a reader should know of the figure.
struct Cost {
  Energy energy;
  Seconds time;
  /// The whole machine's energy in that time, others' load and idling included.
  Joules machine;
  /// The time in which a sensor failed, and the model stood in.
  Seconds gap;
  double gb_seconds = 0;
  /// A GPU was billed that others may have been using.
  bool shared_gpu = false;
  /// A process ignored SIGCHLD, so its brief children may be missing.
  bool lost_children = false;

  Cost& operator+=(const Cost& other);
};

/// Gathers usage, and turns it into energy whenever the sensors are read.
class Account {
 public:
  /// An account for a `group` shares GPUs by that group's pids.
  explicit Account(std::shared_ptr<const Model> model, std::optional<Group> group = std::nullopt)
      : model_(std::move(model)), group_(group) {}

  void add(const Usage& usage, Seconds time, bool lost_children);

  /// Prices all that was added by `window`, in which it happened and which has just ended.
  void settle(const Window& window);
  /// Prices it as an estimate, at the rates of the `last` window that ended.
  void settle_early(const Window& last);

  /// The cost that settle_early() would give.
  [[nodiscard]] Cost cost(const Window& last) const;
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }

 private:
  [[nodiscard]] Cost pending(const Window& window, std::optional<Group> group) const;
  [[nodiscard]] Cost estimate(const Window& last) const;
  void book(const Cost& cost);

  std::shared_ptr<const Model> model_;
  std::optional<Group> group_;
  Usage usage_;
  Seconds time_;
  Cost settled_;
  Timeline timeline_;
  Trace trace_;
};

}  // namespace leanwatt::energy

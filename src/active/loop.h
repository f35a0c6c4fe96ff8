#pragma once

#include "active/settling.h"

namespace leanwatt::active {

/// How many texts to ask for, and when to stop.
struct Plan {
  /// The most labels in all.
  size_t labels = SIZE_MAX;
  /// Empty for steps that grow with the labels: a tenth of them, and at least 10.
  std::optional<size_t> step;
  /// A first batch of this size is drawn at random. 0 leaves the start to the selector.
  size_t random_start = 0;
  bool until_settled = false;
  /// If set, the pool passes by once as a stream, and this share of it is asked for.
  std::optional<double> stream_share;
};

enum class Ending { labels, budget, settled, pool };

std::string_view to_string(Ending ending);

/// The rounds of active learning. The caller teaches the selector each batch before the next.
class Loop {
 public:
  /// `selector` must outlive it.
  Loop(Selector& selector, const Plan& plan) : selector_(&selector), plan_(plan) {}

  /// The size of the next batch, if there is one.
  [[nodiscard]] size_t step() const;
  /// The next texts to label. None once it has ended.
  std::vector<size_t> next(bool has_budget = true);
  [[nodiscard]] std::optional<Ending> ending() const { return ending_; }

 private:
  std::vector<size_t> read_stream(size_t count);

  Selector* selector_;
  Plan plan_;
  Settling settling_;
  size_t streamed_ = 0;
  std::optional<Ending> ending_;
};

}  // namespace leanwatt::active

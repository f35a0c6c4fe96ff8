#pragma once

#include "active/selector.h"
#include "jobs/labelling/snapshot.h"
#include "jobs/labelling/workbench.h"

namespace leanwatt::jobs::labelling {

/// Keeps an active::Selector in step with the labels. Use from one thread at a time.
class Chooser {
 public:
  /// `bench` must outlive it.
  Chooser(Workbench& bench, uint64_t seed) : bench_(&bench), proxy_(bench.pool()), seed_(seed) {}

  /// The `count` most useful texts that are not taken. Earlier choices that are not may come again.
  std::vector<size_t> choose(const Snapshot& snapshot, size_t count);

  /// Embeds a few more of the texts to choose from. False once there are enough for so many labels,
  /// which is far fewer than a large file has. Call choose() first.
  bool widen(size_t labels);

 private:
  static constexpr int taken = -1;

  void follow(const Snapshot& snapshot);

  Workbench* bench_;
  active::Proxy proxy_;
  uint64_t seed_;
  std::optional<active::Selector> selector_;
  /// The classes on offer, which the selector numbers without gaps.
  std::vector<int> classes_;
  /// By item: the label that the selector was taught, or `taken`.
  std::map<size_t, int> told_;
  /// How many of the selector's order are embedded.
  size_t reach_ = 0;
};

}  // namespace leanwatt::jobs::labelling

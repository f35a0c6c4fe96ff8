#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "tune/axis.h"
#include "tune/space.h"

namespace leanwatt::tune {

/// The configurations that have been tried, kept as 64-bit digests.
class ConfigSet {
 public:
  void insert(const Config& config) { digests_.insert(digest(config)); }
  [[nodiscard]] bool contains(const Config& config) const {
    return digests_.contains(digest(config));
  }

 private:
  static uint64_t digest(const Config& config);

  std::unordered_set<uint64_t> digests_;
};

/// Walks every combination of a space's values once, the last parameter fastest.
class Lattice {
 public:
  /// A continuous range counts as `points` evenly spread values, both ends among them.
  Lattice(const Space& space, const Cube& cube, int64_t points);

  /// The first combination that is not in `tried`, a set that may only grow from call to call.
  const std::optional<Config>& first_outside(const ConfigSet& tried);

 private:
  [[nodiscard]] int64_t count(size_t axis) const;
  void read();
  void advance();

  const Space* space_;
  std::span<const Axis> axes_;
  int64_t points_;
  std::vector<int64_t> levels_;
  std::optional<Config> current_;
};

}  // namespace leanwatt::tune

#pragma once

#include <array>
#include <string>
#include <vector>

#include "energy/energy.h"

namespace leanwatt::energy {

/// What each component used in successive stretches of a run, for drawing its power. It keeps every
/// joule, and stays small by joining neighbours as the run grows.
class Trace {
 public:
  static constexpr size_t most_stretches = 160;

  /// The next `length` of the run used `energy`.
  void add(Seconds length, const Energy& energy);

  /// A JSON object: the stretches' `seconds`, and the joules of each component that has any. Empty
  /// for fewer than two stretches, which say no more than the run's total.
  [[nodiscard]] std::string json() const;

 private:
  struct Stretch {
    Seconds length;
    std::array<Joules, components.size()> used;
  };

  void append(const Stretch& stretch);

  std::vector<Stretch> stretches_;
  /// The last stretch grows until it is this long.
  Seconds shortest_{0.25};
};

}  // namespace leanwatt::energy

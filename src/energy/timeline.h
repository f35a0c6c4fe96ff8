#pragma once

#include <vector>

#include "core/units.h"

namespace leanwatt::energy {

/// When energy was used, so that it can be priced on a grid whose intensity changes. Times count
/// from 1970.
struct Timeline {
  Seconds start;
  /// Five minutes, and an hour once a run is longer than a day. `start` is a multiple of it.
  Seconds step{300};
  std::vector<double> joules;

  /// Spreads `energy` evenly from `from` to `to`.
  void add(Seconds from, Seconds to, Joules energy);
};

}  // namespace leanwatt::energy

#pragma once

#include <cstdint>
#include <vector>

#include "core/random.h"
#include "tune/space.h"

namespace leanwatt::tune {

/// One parameter laid out on [0, 1], so that a uniform position is a fair draw.
class Axis {
 public:
  explicit Axis(const Parameter& parameter);

  /// How many values it has. 0 for a continuous range.
  [[nodiscard]] int64_t levels() const { return levels_; }
  /// False for choices that are not all numbers: no two of those are nearer than any others.
  [[nodiscard]] bool ordered() const { return ordered_; }

  /// The value at a position. Positions outside [0, 1] give the ends. A continuous range gives
  /// about five digits.
  [[nodiscard]] double value(double position) const;
  [[nodiscard]] double position(double value) const;

  /// For axes with levels: the value of a level, and the level nearest to a value.
  [[nodiscard]] double value_of_level(int64_t level) const;
  [[nodiscard]] int64_t level(double value) const;

 private:
  double low_ = 0;
  double high_ = 0;
  double step_ = 0;
  bool log_ = false;
  bool ordered_ = true;
  int64_t levels_ = 0;
  /// What positions 0 and 1 stand for, in logarithms on a log scale.
  double from_ = 0;
  double to_ = 0;
  /// For choices: the index of the choice on each level, and the reverse.
  std::vector<int> choice_of_level_;
  std::vector<int> level_of_choice_;
};

/// A position on each Axis of a space.
using Point = std::vector<double>;

/// A space laid out on the unit cube. The space must outlive it.
class Cube {
 public:
  explicit Cube(const Space& space);

  [[nodiscard]] std::span<const Axis> axes() const { return axes_; }
  [[nodiscard]] Config config(Point point) const;
  /// NaN where a parameter is inactive.
  [[nodiscard]] Point point(Config config) const;
  [[nodiscard]] Config draw(Random& random) const;

 private:
  const Space* space_;
  std::vector<Axis> axes_;
};

}  // namespace leanwatt::tune

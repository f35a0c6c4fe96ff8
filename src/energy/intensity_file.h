#pragma once

#include <string>
#include <vector>

#include "core/units.h"

namespace leanwatt::energy {

/// A grid's carbon intensity over time.
struct IntensitySeries {
  struct Point {
    /// Since 1970.
    Seconds start;
    /// Grams of CO2e a kWh.
    double intensity = 0;
  };

  /// In order of time. There is at least one.
  std::vector<Point> points;
  /// How long each point holds.
  Seconds step;
  /// The file has only emissions from burning fuel, and not those of the whole life cycle.
  bool direct = false;
};

/// Reads a CSV file as Electricity Maps exports it, or any other with a column of times in UTC and
/// one of intensities. Throws UsageError.
IntensitySeries read_intensity_file(const std::string& path);

}  // namespace leanwatt::energy

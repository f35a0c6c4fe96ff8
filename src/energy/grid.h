#pragma once

#include <optional>
#include <string>

#include "energy/intensity_file.h"
#include "energy/timeline.h"

namespace leanwatt::energy {

/// Where electricity comes from. It never asks the network.
class Grid {
 public:
  struct Rate {
    /// Grams of CO2e a kWh.
    double intensity = 0;
    /// Where that figure came from, for people.
    std::string source;
  };

  /// `intensity` is a number or a file, and wins over `country`. With neither it is the world's
  /// average. Throws UsageError.
  Grid(const std::optional<std::string>& country, const std::optional<std::string>& intensity);

  /// The mean over a run, each moment weighted by its energy. Times count from 1970.
  [[nodiscard]] Rate rate(const Timeline& timeline, Seconds start, Seconds end) const;

  /// ISO 3166 alpha-3, or "".
  [[nodiscard]] const std::string& country() const { return country_; }

 private:
  /// For a file, its mean, which stands in for the hours that it lacks.
  Rate constant_;
  std::string country_;
  std::optional<IntensitySeries> series_;
};

}  // namespace leanwatt::energy

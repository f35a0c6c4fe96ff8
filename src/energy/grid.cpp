#include "energy/grid.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "energy/countries.h"

namespace leanwatt::energy {
namespace {

constexpr double most_intensity = 5000;

/// Sums over the part of a run that a series covers, each weighted by energy.
struct Coverage {
  double weight = 0;
  double intensity = 0;

  void add(const IntensitySeries& series, Seconds from, Seconds to, double energy) {
    to = std::max(to, from + Seconds{1e-3});
    const auto& points = series.points;
    auto point =
        std::ranges::upper_bound(points, from - series.step, {}, &IntensitySeries::Point::start);
    for (; point != points.end() && point->start < to; ++point) {
      Seconds end = std::min(point->start + series.step, to);
      if (point + 1 != points.end()) end = std::min(end, point[1].start);
      const double share = std::max((end - std::max(point->start, from)) / (to - from), 0.0);
      weight += energy * share;
      intensity += energy * share * point->intensity;
    }
  }
};

}  // namespace

Grid::Grid(const std::optional<std::string>& country, const std::optional<std::string>& intensity) {
  const Country place = find_country(country.value_or("world"));
  const bool world = place.code == "World";
  if (!world) country_ = place.code;
  if (!intensity) {
    constant_ = {place.intensity,
                 fmt::format("{}, {}", world ? "world average" : place.name, place.year)};
  } else if (const auto number = parse_number(*intensity)) {
    if (std::isnan(*number) || *number < 0 || *number > most_intensity) {
      throw UsageError("the intensity {} is not from 0 to {}. Give grams a kWh, such as 380.",
                       *intensity, most_intensity);
    }
    constant_ = {*number, "intensity as given"};
  } else {
    series_ = read_intensity_file(*intensity);
    for (const auto& point : series_->points) constant_.intensity += point.intensity;
    constant_.intensity /= static_cast<double>(series_->points.size());
    constant_.source = intensity->substr(intensity->rfind('/') + 1);
    if (series_->direct) constant_.source += ", direct emissions only";
  }
}

Grid::Rate Grid::rate(const Timeline& timeline, Seconds start, Seconds end) const {
  if (!series_) return constant_;
  Coverage covered;
  double all = 0;
  for (size_t bin = 0; bin < timeline.joules.size(); ++bin) {
    const Seconds from = timeline.start + timeline.step * static_cast<double>(bin);
    const Seconds to = from + timeline.step;
    // A run that slept with its laptop has bins after its `end`.
    covered.add(*series_, std::max(from, start), end > from ? std::min(to, end) : to,
                timeline.joules[bin]);
    all += timeline.joules[bin];
  }
  if (all <= 0) covered.add(*series_, start, end, all = 1);
  const double missing = 1 - covered.weight / all;
  Rate rate{covered.intensity / all + missing * constant_.intensity, constant_.source};
  if (missing > 1e-3) {
    rate.source +=
        fmt::format(", its mean for the {:.3g}% of the run that it lacks", missing * 100);
  }
  return rate;
}

}  // namespace leanwatt::energy

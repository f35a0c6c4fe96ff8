// A CSV file of a grid's carbon intensity.

#include <cmath>

#include "energy/intensity_file.h"
#include "fuzz.h"

void leanwatt::fuzz::run(Input input) {
  using Point = energy::IntensitySeries::Point;
  const auto series = energy::read_intensity_file(save("t.csv", input.rest()));
  expect(!series.points.empty() && series.step > Seconds{}, "a series has points and a step");
  expect(std::ranges::is_sorted(series.points, {}, &Point::start), "points are in order");
  for (const Point& point : series.points) {
    expect(point.intensity >= 0 && std::isfinite(point.intensity), "an intensity is a number");
  }
}

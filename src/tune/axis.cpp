#include "tune/axis.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace leanwatt::tune {
namespace {

/// Takes the binary dust off a sum of decimals: 0.1 + 2 * 0.1 becomes 0.3.
double tidy(double value, double step) {
  if (std::abs(value) < 1e-9 * step) return 0;
  if (value == std::round(value)) return value;
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 14).ptr;
  std::from_chars(text.begin(), end, value);
  return value;
}

/// Rounds to the power of ten just below `grain`, so that people can read the value.
double shorten(double value, double grain) {
  const double digits = -std::floor(std::log10(grain));
  if (std::abs(digits) > 22) return value;  // beyond the powers of ten that are exact
  const double power = std::pow(10, std::abs(digits));
  return (digits > 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0.0;
}

}  // namespace

Axis::Axis(const Parameter& parameter)
    : low_(parameter.low), high_(parameter.high), step_(parameter.step), log_(parameter.log) {
  if (parameter.kind == Parameter::Kind::choice) {
    const auto& choices = parameter.choices;
    levels_ = std::ssize(choices);
    ordered_ = std::ranges::all_of(choices, [](const Choice& c) { return c.number.has_value(); });
    choice_of_level_.resize(choices.size());
    std::ranges::iota(choice_of_level_, 0);
    if (ordered_) {
      std::ranges::sort(choice_of_level_, {},
                        [&](int i) { return std::pair(*choices[i].number, i); });
    }
    level_of_choice_.resize(choices.size());
    for (int level = 0; level < levels_; ++level) level_of_choice_[choice_of_level_[level]] = level;
    return;
  }
  if (step_ == 0 && parameter.kind == Parameter::Kind::integer) step_ = 1;
  if (step_ == 0 && low_ == high_) step_ = std::max(std::abs(low_), 1.0);
  from_ = low_;
  to_ = high_;
  if (step_ > 0) {
    levels_ = static_cast<int64_t>((high_ - low_) / step_ + 1e-9) + 1;
    // Half a step beyond each end gives the end values their full share.
    from_ = log_ ? std::max(low_ - step_ / 2, low_ / 2) : low_ - step_ / 2;
    to_ = value_of_level(levels_ - 1) + step_ / 2;
  }
  if (log_) {
    from_ = std::log(from_);
    to_ = std::log(to_);
  }
}

double Axis::value(double position) const {
  position = std::clamp(position, 0.0, 1.0);
  if (!choice_of_level_.empty()) {
    return value_of_level(std::min(static_cast<int64_t>(position * levels_), levels_ - 1));
  }
  const double place = std::lerp(from_, to_, position);
  const double raw = log_ ? std::exp(place) : place;
  if (levels_ > 0) return value_of_level(level(raw));
  if (position == 0) return low_;
  if (position == 1) return high_;
  const double grain = log_ ? 1e-4 * raw * std::min(to_ - from_, 1.0) : 1e-5 * (to_ - from_);
  return std::clamp(shorten(raw, grain), low_, high_);
}

double Axis::position(double value) const {
  if (!choice_of_level_.empty()) return (level(value) + 0.5) / levels_;
  return to_ > from_ ? ((log_ ? std::log(value) : value) - from_) / (to_ - from_) : 0.5;
}

double Axis::value_of_level(int64_t level) const {
  if (!choice_of_level_.empty()) return choice_of_level_[level];
  return level == 0 ? low_ : std::clamp(tidy(low_ + level * step_, step_), low_, high_);
}

int64_t Axis::level(double value) const {
  if (!choice_of_level_.empty()) return level_of_choice_[static_cast<size_t>(value)];
  return std::llround(std::clamp((value - low_) / step_, 0.0, levels_ - 1.0));
}

Cube::Cube(const Space& space) : space_(&space) {
  for (const Parameter& parameter : space.parameters()) axes_.emplace_back(parameter);
}

Config Cube::config(Point point) const {
  for (size_t i = 0; i < axes_.size(); ++i) point[i] = axes_[i].value(point[i]);
  space_->apply_conditions(point);
  return point;
}

Point Cube::point(Config config) const {
  for (size_t i = 0; i < axes_.size(); ++i) {
    if (!std::isnan(config[i])) config[i] = axes_[i].position(config[i]);
  }
  return config;
}

Config Cube::draw(Random& random) const {
  Point point(axes_.size());
  for (double& position : point) position = random.uniform();
  return config(std::move(point));
}

}  // namespace leanwatt::tune

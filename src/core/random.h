#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <ranges>
#include <utility>

namespace leanwatt {

/// Seeded random numbers (SplitMix64). Unlike the standard distributions, they are the same with
/// every compiler, and a stream costs nothing to make.
class Random {
 public:
  /// Streams of one seed are independent: use one for each trial, epoch or repeat.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(mix(mix(seed + step) ^ stream)) {}

  uint64_t bits() { return mix(state_ += step); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  /// In [0, count).
  size_t below(size_t count) { return static_cast<size_t>(uniform() * static_cast<double>(count)); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  void shuffle(std::ranges::random_access_range auto&& items) {
    for (size_t left = std::ranges::size(items); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static constexpr uint64_t step = 0x9e3779b97f4a7c15;

  static constexpr uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
    return z ^ (z >> 31U);
  }

  uint64_t state_;
};

}  // namespace leanwatt

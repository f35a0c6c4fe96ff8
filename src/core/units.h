#pragma once

#include <compare>
#include <string>

namespace leanwatt {

/// An amount that adds only to its own kind.
template <typename Unit>
struct Quantity {
  double value = 0;

  constexpr Quantity() = default;
  constexpr explicit Quantity(double amount) : value(amount) {}

  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
  friend constexpr Quantity operator+(Quantity a, Quantity b) {
    return Quantity{a.value + b.value};
  }
  friend constexpr Quantity operator-(Quantity a, Quantity b) {
    return Quantity{a.value - b.value};
  }
  friend constexpr Quantity operator*(Quantity a, double k) { return Quantity{a.value * k}; }
  friend constexpr Quantity operator*(double k, Quantity a) { return a * k; }
  friend constexpr Quantity operator/(Quantity a, double k) { return Quantity{a.value / k}; }
  friend constexpr double operator/(Quantity a, Quantity b) { return a.value / b.value; }
  friend constexpr auto operator<=>(Quantity, Quantity) = default;
};

using Joules = Quantity<struct JoulesUnit>;
using Watts = Quantity<struct WattsUnit>;
using Seconds = Quantity<struct SecondsUnit>;
/// Grams of CO2 equivalent.
using Grams = Quantity<struct GramsUnit>;

constexpr Joules operator*(Watts power, Seconds time) { return Joules{power.value * time.value}; }
constexpr Watts operator/(Joules energy, Seconds time) { return Watts{energy.value / time.value}; }

inline constexpr Joules watt_hour{3600};
inline constexpr Joules kilowatt_hour = watt_hour * 1000;

/// Three digits and a fitting unit, for people: "12.3 mWh", "1.5 kg CO2e", "2.1 min".
std::string to_string(Joules energy);
std::string to_string(Grams carbon);
std::string to_string(Seconds time);

}  // namespace leanwatt

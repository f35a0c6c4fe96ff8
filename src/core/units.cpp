#include "core/units.h"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>
#include <string_view>

namespace leanwatt {
namespace {

struct Scale {
  double size;
  std::string_view name;
};

/// `scales` ascend; the largest one that the amount fills is used.
std::string scaled(double amount, std::initializer_list<Scale> scales) {
  Scale chosen = *scales.begin();
  for (const Scale& scale : scales) {
    if (std::abs(amount) >= scale.size * 0.9995) chosen = scale;
  }
  const double shown = amount / chosen.size;
  if (std::abs(shown) >= 100) return fmt::format("{:.0f} {}", shown, chosen.name);
  if (std::abs(shown) < 0.001) return fmt::format("0 {}", chosen.name);
  return fmt::format("{:.3g} {}", shown, chosen.name);
}

}  // namespace

std::string to_string(Joules energy) {
  return scaled(energy / watt_hour, {{1e-6, "uWh"}, {1e-3, "mWh"}, {1, "Wh"}, {1e3, "kWh"}});
}

std::string to_string(Grams carbon) {
  return scaled(carbon.value,
                {{1e-6, "ug CO2e"}, {1e-3, "mg CO2e"}, {1, "g CO2e"}, {1e3, "kg CO2e"}});
}

std::string to_string(Seconds time) {
  return scaled(time.value, {{1e-3, "ms"}, {1, "s"}, {60, "min"}, {3600, "h"}});
}

}  // namespace leanwatt

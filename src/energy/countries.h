#pragma once

#include <string>
#include <string_view>

namespace leanwatt::energy {

/// A country's electricity over one year.
struct Country {
  /// ISO 3166 alpha-3.
  std::string code;
  std::string name;
  /// Grams of CO2e a kWh, over the life cycle.
  double intensity = 0;
  std::string year;
};

/// By a two- or three-letter code or an English name, in any case; or "world". Throws UsageError.
Country find_country(std::string_view name);

}  // namespace leanwatt::energy

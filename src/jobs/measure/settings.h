#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace leanwatt::jobs {

/// What the user said about metering. A field left empty is taken from the environment, then from
/// the config file, then from its default.
struct MeterSettings {
  /// The ledger's folder.
  std::optional<std::filesystem::path> dir;
  std::optional<std::string> country;
  /// Grams of CO2e a kWh, or the path of an hourly CSV.
  std::optional<std::string> intensity;
  std::optional<double> pue;
};

/// The ledger's folder under these settings, as an absolute path.
std::filesystem::path ledger_folder(const MeterSettings& settings);

}  // namespace leanwatt::jobs

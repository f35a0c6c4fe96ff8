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
  std::optional<double> cpu_tdp;
  std::optional<int> cpu_threads;
  std::optional<double> memory_watts;
  std::optional<double> gpu_tdp;
  std::optional<double> gpu_utilization;
  std::optional<std::string> tpu;

  bool operator==(const MeterSettings&) const = default;
};

/// One setting, for all the places that name it: `cpu_tdp` in Python and in the config file,
/// --cpu-tdp as a flag and LEANWATT_CPU_TDP in the environment.
struct Setting {
  const char* name;
  const char* placeholder;
  const char* help;
};

/// Calls `visit(Setting, &MeterSettings::field)` for each.
void for_each_setting(auto visit) {
  using S = MeterSettings;
  visit(Setting{"dir", "DIR", "The ledger's folder"}, &S::dir);
  visit(Setting{"country", "NAME", "The grid's country, by code or name (default: the world)"},
        &S::country);
  visit(Setting{"intensity", "G_PER_KWH|CSV",
                "The grid's carbon intensity, or an hourly file from Electricity Maps"},
        &S::intensity);
  visit(Setting{"pue", "X", "The data centre's power usage effectiveness (default 1)"}, &S::pue);
  visit(Setting{"cpu_tdp", "WATTS", "The TDP of one physical CPU socket, for estimates"},
        &S::cpu_tdp);
  visit(Setting{"cpu_threads", "N", "The threads of that socket, not those of a VM on it"},
        &S::cpu_threads);
  visit(
      Setting{"memory_watts", "WATTS", "The power of a resident GB, for estimates (default 0.375)"},
      &S::memory_watts);
  visit(Setting{"gpu_tdp", "WATTS",
                "The TDP of a GPU with no sensor. It declares one if none is found"},
        &S::gpu_tdp);
  visit(Setting{"gpu_utilization", "0..1", "Its mean load, where no driver says (default 1)"},
        &S::gpu_utilization);
  visit(Setting{"tpu", "VOLTS:AMPS:BASE_WATTS", "Declares a TPU, or several with commas between"},
        &S::tpu);
}

/// The config file, whether or not it exists: LEANWATT_CONFIG, or leanwatt/config.toml in the
/// user's configuration folder.
std::filesystem::path config_file();

/// With what the environment and the config file add, and with `dir` set and absolute. Throws
/// UsageError.
MeterSettings complete(MeterSettings settings);

/// The ledger's folder under these settings, as an absolute path.
std::filesystem::path ledger_folder(const MeterSettings& settings);

}  // namespace leanwatt::jobs

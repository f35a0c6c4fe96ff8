#pragma once

#include <optional>
#include <string_view>

#include "energy/energy.h"
#include "energy/processor.h"

namespace leanwatt::energy {

/// Energy where no sensor gives it: equations 5 to 9 of "Strategies of Automated Machine Learning
/// for Energy Sustainability in Green Artificial Intelligence". docs/meter.md explains the ranges.
struct Model {
  static constexpr Watts typical_gigabyte{0.375};

  Processor processor;
  Watts per_gigabyte = typical_gigabyte;
  /// The user's settings. Where no GPU is found, a TDP declares one.
  std::optional<Watts> gpu_tdp;
  std::optional<double> gpu_utilization;
  /// All declared TPUs together.
  Watts tpu_power;

  [[nodiscard]] Part cpu(Seconds cpu_time) const;
  [[nodiscard]] Part memory(double gb_seconds) const;
  /// `limit` and `utilization` are what the driver says, where it does.
  [[nodiscard]] Part gpu(Seconds time, std::optional<Watts> limit,
                         std::optional<double> utilization) const;
  [[nodiscard]] Part tpu(Seconds time) const;
};

/// The power of TPUs declared as "VOLTS:AMPS:BASE_WATTS", with commas between. Throws UsageError.
Watts parse_tpus(std::string_view text);

}  // namespace leanwatt::energy

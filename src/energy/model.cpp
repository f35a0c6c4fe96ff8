#include "energy/model.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::energy {
namespace {

constexpr Watts unknown_gpu{250};

Part estimate(Joules energy, double low, double high) {
  return {.estimated = energy, .low = energy * low, .high = energy * high};
}

}  // namespace

Part Model::cpu(Seconds cpu_time) const {
  // A thread that has its core to itself draws its idle sibling's share too.
  const Joules energy = processor.per_thread() * cpu_time;
  if (processor.basis == Processor::Basis::unknown) return estimate(energy, 0.2, 3);
  if (processor.basis == Processor::Basis::generation) return estimate(energy, 0.5, 2.5);
  return estimate(energy, 0.6, 2);
}

Part Model::memory(double gb_seconds) const {
  return estimate(per_gigabyte * Seconds{gb_seconds}, 0.2, 1.5);
}

Part Model::gpu(Seconds time, std::optional<Watts> limit, std::optional<double> utilization) const {
  const Joules full = gpu_tdp.value_or(limit.value_or(unknown_gpu)) * time;
  const Joules energy = full * utilization.value_or(gpu_utilization.value_or(1));
  return {.estimated = energy, .low = energy * (utilization ? 0.5 : 0.1), .high = full};
}

Part Model::tpu(Seconds time) const { return estimate(tpu_power * time, 0.5, 1); }

Watts parse_tpus(std::string_view text) {
  Watts power;
  for (const std::string_view device : split(text, ',')) {
    std::vector<double> figures;
    bool valid = true;
    for (const std::string_view piece : split(device, ':')) {
      figures.push_back(parse_number(piece).value_or(-1));
      valid = valid && figures.back() >= 0 && std::isfinite(figures.back());
    }
    if (!valid || figures.size() != 3) {
      throw UsageError(
          "'{}' is not a TPU. Give VOLTS:AMPS:BASE_WATTS, such as 12:14:30, with commas between "
          "several.",
          device);
    }
    power += Watts{figures[0] * figures[1] + figures[2]};
  }
  return power;
}

}  // namespace leanwatt::energy

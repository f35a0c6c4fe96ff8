#include "jobs/measure/setup.h"

#include <cmath>

#include "core/error.h"
#include "energy/machine.h"

namespace leanwatt::jobs {
namespace {

template <typename T>
std::optional<T> within(std::optional<T> value, double low, double high, std::string_view what,
                        std::string_view advice) {
  if (value && (std::isnan(*value) || *value < low || *value > high)) {
    throw UsageError("the {} {} is not from {} to {}. {}.", what, *value, low, high, advice);
  }
  return value;
}

std::optional<Watts> watts(std::optional<double> value, std::string_view what) {
  return within(value, 0.1, 1e5, what, "Give watts, such as 280").transform([](double amount) {
    return Watts{amount};
  });
}

energy::Model model_of(const MeterSettings& settings) {
  return {
      .processor = energy::identify_processor(
          energy::system_root(), watts(settings.cpu_tdp, "CPU TDP"),
          within(settings.cpu_threads, 1, 4096, "thread count", "Give those of one socket")),
      .per_gigabyte = Watts{within(settings.memory_watts, 0, 100, "memory's power",
                                   "Give the watts of one GB, such as 0.375")
                                .value_or(energy::Model::typical_gigabyte.value)},
      .gpu_tdp = watts(settings.gpu_tdp, "GPU TDP"),
      .gpu_utilization = within(settings.gpu_utilization, 0, 1, "GPU utilization", "80% is 0.8"),
      .tpu_power = energy::parse_tpus(settings.tpu.value_or("")),
  };
}

}  // namespace

Setup::Setup(MeterSettings completed)
    : settings(std::move(completed)),
      pue(within(settings.pue, 1, 10, "PUE",
                 "It is a site's energy over that of its computers, such as 1.2")
              .value_or(1)),
      grid(settings.country, settings.intensity),
      model(std::make_shared<energy::Model>(model_of(settings))) {}

}  // namespace leanwatt::jobs

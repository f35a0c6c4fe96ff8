#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "energy/nvidia_devices.h"
#include "energy/process_info.h"
#include "energy/sensor.h"

namespace leanwatt::energy {
namespace {

/// The counter steps about ten times a second.
constexpr Seconds longest_stall{0.5};

/// `fill` takes a buffer and its size, and says what size it needs if that is too small.
template <typename T>
std::optional<std::vector<T>> fetch(const auto& fill) {
  std::vector<T> items(128);
  auto count = static_cast<unsigned>(items.size());
  int status = fill(items.data(), &count);
  if (status == Nvml::insufficient_size) {
    items.resize(count *= 2);
    status = fill(items.data(), &count);
  }
  if (status != Nvml::success) return std::nullopt;
  items.resize(std::min<size_t>(count, items.size()));
  return items;
}

class NvidiaGpu : public Gpu {
 public:
  NvidiaGpu(const Nvml& nvml, NvidiaDevice device) : nvml_(nvml), device_(std::move(device)) {
    name = nvml_.text("nvmlDeviceGetName", device_.board);
    limit = watts("nvmlDeviceGetPowerManagementLimit");
    if (device_.instances.empty()) return;
    double slices = 0;
    for (Nvml::Device instance : device_.instances) {
      const auto found = nvml_.get<Nvml::Attributes>("nvmlDeviceGetAttributes_v2", instance);
      slices += found ? found->compute_slices : 1;
    }
    const auto most = nvml_.get<unsigned>("nvmlDeviceGetMaxMigDeviceCount", device_.board);
    slice = slices / std::max<double>(most.value_or(7), slices);
  }

  std::optional<Joules> read(Seconds elapsed) override {
    const std::optional<uint64_t> before = std::exchange(millijoules_, counter());
    const bool stalled = before == millijoules_ && elapsed > longest_stall;
    // A fall is a reset of the driver: 64 bits never wrap.
    if (before && millijoules_ >= before && !stalled) {
      integral_ = {};
      return Joules{static_cast<double>(*millijoules_ - *before) * 1e-3};
    }
    if (stalled) millijoules_.reset();  // so that a late step is not counted as well
    return integral_.add(watts("nvmlDeviceGetPowerUsage"), elapsed);
  }

  std::optional<double> utilization() override {
    const auto rates = nvml_.get<Nvml::Utilization>("nvmlDeviceGetUtilizationRates", device_.board);
    return rates.transform([](Nvml::Utilization percent) { return percent.gpu / 100.0; });
  }

  std::optional<GpuUsers> users() override {
    GpuUsers found;
    const auto samples = fetch<Nvml::ProcessSample>([&](auto* buffer, unsigned* count) {
      return nvml_.call("nvmlDeviceGetProcessUtilization", device_.board, buffer, count, seen_);
    });
    for (const auto& sample : samples.value_or(std::vector<Nvml::ProcessSample>{})) {
      seen_ = std::max(seen_, sample.microseconds);
      if (sample.pid > 0 && sample.sm > 0) found[static_cast<pid_t>(sample.pid)] += sample.sm;
    }
    if (!found.empty()) return found;
    // With no work to go by, the processes that keep the board awake share it equally.
    for (Nvml::Device handle :
         device_.instances.empty() ? std::vector{device_.board} : device_.instances) {
      const auto running = fetch<Nvml::Process>([&](auto* buffer, unsigned* count) {
        return nvml_.call("nvmlDeviceGetComputeRunningProcesses", handle, count, buffer);
      });
      if (!running) return std::nullopt;
      for (const Nvml::Process& process : *running) found[static_cast<pid_t>(process.pid)] = 1;
    }
    return found;
  }

  [[nodiscard]] Finding finding() const {
    Finding found{"GPU (NVML)", true, name + ": energy counter"};
    if (!millijoules_) {
      found.works = watts("nvmlDeviceGetPowerUsage").has_value();
      found.detail =
          name + (found.works ? ": power, integrated" : " gives neither energy nor power");
    }
    if (!found.works) found.remedy = "It is estimated from its utilisation: give its --gpu-tdp.";
    if (slice < 1) {
      found.detail += fmt::format(" (MIG, so {:.0f}% of the board, as an estimate)", slice * 100);
    }
    return found;
  }

 private:
  [[nodiscard]] std::optional<uint64_t> counter() const {
    return nvml_.get<uint64_t>("nvmlDeviceGetTotalEnergyConsumption", device_.board);
  }

  [[nodiscard]] std::optional<Watts> watts(const char* function) const {
    const unsigned milliwatts = nvml_.get<unsigned>(function, device_.board).value_or(0);
    return milliwatts > 0 ? std::optional(Watts{milliwatts * 1e-3}) : std::nullopt;
  }

  Nvml nvml_;
  NvidiaDevice device_;
  std::optional<uint64_t> millijoules_ = counter();
  PowerIntegral integral_;
  uint64_t seen_ = static_cast<uint64_t>(calendar_now().value * 1e6);
};

}  // namespace

void find_nvidia_gpus(Sensors& sensors) {
  const auto fail = [&](std::string detail, std::string remedy) {
    sensors.findings.push_back({"GPU (NVML)", false, std::move(detail), std::move(remedy)});
  };
  const Nvml nvml;
  if (!nvml.loaded()) {
    return fail("libnvidia-ml.so.1 is not installed",
                "If there is an NVIDIA GPU: install its driver, and give a container --gpus all.");
  }
  if (const int status = nvml.call("nvmlInit_v2"); status != Nvml::success) {
    return fail("NVML does not start: " + nvml.explain(status),
                "Check that nvidia-smi works. After an upgrade of the driver, reboot.");
  }
  const std::vector<NvidiaDevice> devices = visible_devices(nvml);
  if (devices.empty()) return fail("no GPU is visible", "Check CUDA_VISIBLE_DEVICES.");
  for (const NvidiaDevice& device : devices) {
    auto gpu = std::make_unique<NvidiaGpu>(nvml, device);
    sensors.findings.push_back(gpu->finding());
    sensors.gpus.push_back(std::move(gpu));
  }
}

}  // namespace leanwatt::energy

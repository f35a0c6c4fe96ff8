#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "energy/kernel_files.h"
#include "energy/sensor.h"

namespace leanwatt::energy {
namespace {

std::optional<Watts> read_microwatts(const std::string& file) {
  const double microwatts = read_number(file).value_or(0);
  return microwatts > 0 ? std::optional(Watts{microwatts * 1e-6}) : std::nullopt;
}

/// The number under which ROCm's driver knows the board of a hwmon folder, or "".
std::string compute_id(const std::string& kfd, const std::string& folder) {
  const std::vector<std::string> files = list_folder(folder + "/device/drm");
  const std::string nodes = kfd + "/topology/nodes/";
  for (const std::string& node : list_folder(nodes)) {
    const std::string properties = read_word(nodes + node + "/properties");
    const auto minor = field(properties, "drm_render_minor").value_or("");
    if (std::ranges::contains(files, fmt::format("renderD{}", minor))) {
      return read_word(nodes + node + "/gpu_id");
    }
  }
  return "";
}

class AmdGpu : public Gpu {
 public:
  AmdGpu(const std::string& root, std::string folder)
      : folder_(std::move(folder)),
        kfd_(root + "/sys/class/kfd/kfd"),
        id_(compute_id(kfd_, folder_)) {
    name = read_word(folder_ + "/device/product_name");
    if (name.empty()) name = "AMD GPU";
    if (!asleep()) limit = read_microwatts(folder_ + "/power1_cap");
    integral_.add(power(), Seconds{});
  }

  [[nodiscard]] std::optional<Watts> power() const {
    if (asleep()) return Watts{};
    const auto average = read_microwatts(folder_ + "/power1_average");
    return average ? average : read_microwatts(folder_ + "/power1_input");
  }

  std::optional<Joules> read(Seconds elapsed) override { return integral_.add(power(), elapsed); }

  std::optional<double> utilization() override {
    const auto percent = read_number(folder_ + "/device/gpu_busy_percent");
    return percent ? std::optional(*percent / 100) : std::nullopt;
  }

  /// The driver says who has memory on the board, but not who keeps it busy.
  std::optional<GpuUsers> users() override {
    if (id_.empty()) return std::nullopt;
    GpuUsers found;
    for (const std::string& pid : list_folder(kfd_ + "/proc")) {
      if (read_number(fmt::format("{}/proc/{}/vram_{}", kfd_, pid, id_)).value_or(0) <= 0) continue;
      found[static_cast<pid_t>(parse_number(pid).value_or(0))] = 1;
    }
    return found;
  }

 private:
  /// The board is powered off, and a reading would fail or wake it.
  [[nodiscard]] bool asleep() const {
    return read_word(folder_ + "/device/power/runtime_status") == "suspended";
  }

  std::string folder_;
  std::string kfd_;
  std::string id_;
  PowerIntegral integral_;
};

}  // namespace

void find_amd_gpus(const std::string& root, Sensors& sensors) {
  const size_t findings = sensors.findings.size();
  const auto report = [&](bool works, std::string detail, std::string remedy = "") {
    sensors.findings.push_back({"GPU (amdgpu)", works, std::move(detail), std::move(remedy)});
  };
  const std::string monitors = root + "/sys/class/hwmon/";
  for (const std::string& entry : list_folder(monitors)) {
    const std::string folder = monitors + entry;
    if (read_word(folder + "/name") != "amdgpu") continue;
    if (read_word(folder + "/in1_label") == "vddnb") {
      report(false, entry + " is part of the processor, whose power it would count twice");
      continue;
    }
    auto gpu = std::make_unique<AmdGpu>(root, folder);
    if (gpu->power()) {
      report(true, gpu->name + ": power, integrated");
    } else {
      report(false, gpu->name + " gives no power",
             "It is estimated from its utilisation: give its --gpu-tdp.");
    }
    sensors.gpus.push_back(std::move(gpu));
  }
  if (sensors.findings.size() == findings) report(false, "there is none in /sys/class/hwmon");
}

}  // namespace leanwatt::energy

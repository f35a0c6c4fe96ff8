#pragma once

#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "energy/machine.h"

namespace leanwatt::energy {

/// A folder laid out as the kernel documents /sys and /proc, with the fake NVML's devices in gpus/.
class FakeMachine : public testing::Test {
 protected:
  /// That of a real package, in microjoules.
  static constexpr int64_t range = 262'143'328'850;

  FakeMachine() {
    std::filesystem::create_directories(root + "/proc/self/ns");
    std::filesystem::create_symlink("pid:[4026531836]", root + "/proc/self/ns/pid");
    write("/proc/meminfo", "MemTotal: 62500000 kB\nMemAvailable: 31250000 kB");  // 64 and 32 GB
    busy(0);
    dlopen(FAKE_NVML, RTLD_NOW);  // From now on its soname finds it.
    setenv("FAKE_NVML_DEVICES", (root + "/gpus").c_str(), 1);
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("CUDA_DEVICE_ORDER");
  }
  ~FakeMachine() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const auto& content) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << content << '\n';
  }
  void remove(const std::string& path) const { std::filesystem::remove_all(root + path); }

  void busy(int seconds) const {
    write("/proc/stat", fmt::format("cpu  {} 0 0 999 999 0 0 999 0 0", seconds * 100));
  }

  static std::string zone_file(const std::string& id, const char* file = "energy_uj") {
    return fmt::format("/sys/class/powercap/intel-rapl{}/{}", id, file);
  }
  void count(const std::string& id, double joules) const {
    write(zone_file(id), static_cast<int64_t>(joules * 1e6));
  }
  void zone(const std::string& id, const char* name, double joules) const {
    write(zone_file(id, "name"), name);
    write(zone_file(id, "max_energy_range_uj"), range);
    count(id, joules);
  }

  void board(int index, const char* uuid, const char* name = "NVIDIA A100") const {
    const std::string folder = fmt::format("/gpus/{}/", index);
    write(folder + "uuid", uuid);
    write(folder + "name", name);
    write(folder + "millijoules", 0);
    write(folder + "limit", 400'000);
    write(folder + "processes", fmt::format("{} 90", getpid()));
  }

  Window read(Machine& machine, double seconds = 1) const {
    return machine.read(Seconds{seconds}, {}, tree);
  }

  /// For a job that is alone on one thread for a second.
  [[nodiscard]] Energy price(const Window& window) const {
    return window.price({Seconds{1}, 8, Seconds{1}}, model);
  }

  const std::string root = testing::TempDir() + fmt::format("leanwatt-machine-{}", getpid());
  const Model model{.processor = {.tdp = Watts{280}, .threads = 128}};
  ProcessTree tree;
};

}  // namespace leanwatt::energy

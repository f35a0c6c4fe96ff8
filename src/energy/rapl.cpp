#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "energy/kernel_files.h"
#include "energy/sensor.h"

namespace leanwatt::energy {
namespace {

/// No zone draws this much: a fall that would need it is a reset, as after a suspend, not a wrap.
constexpr Watts most_power{1500};
/// The narrowest counters can wrap twice in a longer silence than this.
constexpr Seconds longest_silence{60};
/// Counters step every millisecond. One that stands still for this long is a VM's dummy.
constexpr Seconds longest_stall{0.05};

struct Zone {
  /// "package-0", "package-0-die-1" or "package-0/dram".
  std::string name;
  std::string file;
  /// In microjoules.
  std::optional<double> range;
  std::optional<double> last;

  std::optional<Joules> read(Seconds elapsed) {
    const std::optional<double> before = std::exchange(last, read_number(file));
    if (!before || !last || elapsed > longest_silence) return std::nullopt;
    if (*last > *before) return Joules{(*last - *before) * 1e-6};
    if (*last == *before) return elapsed < longest_stall ? std::optional(Joules{}) : std::nullopt;
    if (range.value_or(0) < *before) return std::nullopt;
    const Joules wrapped{(*last + *range - *before) * 1e-6};
    if (wrapped > most_power * std::max(elapsed, Seconds{1})) return std::nullopt;
    return wrapped;
  }

  /// Some processors show one counter once for each die of a package.
  [[nodiscard]] bool mirrors(const Zone& other) const {
    const size_t die = name.find("-die-");
    if (die == std::string::npos || !other.name.starts_with(name.substr(0, die + 1))) return false;
    const auto before = read_number(other.file);
    const auto ours = read_number(file);
    return ours && before <= ours && ours <= read_number(other.file);
  }
};

class Rapl : public Sensor {
 public:
  explicit Rapl(std::vector<Zone> zones) : zones_(std::move(zones)) {}

  std::optional<Joules> read(Seconds elapsed) override {
    Joules sum;
    bool whole = true;
    for (Zone& zone : zones_) {
      const auto energy = zone.read(elapsed);
      whole = whole && energy;
      sum += energy.value_or(Joules{});
    }
    return whole ? std::optional(sum) : std::nullopt;
  }

 private:
  std::vector<Zone> zones_;
};

void add_zone(std::vector<Zone>& zones, std::string name, const std::string& folder) {
  Zone zone{std::move(name), folder + "/energy_uj", read_number(folder + "/max_energy_range_uj")};
  const auto same = [&](const Zone& other) {
    return other.name == zone.name || zone.mirrors(other);
  };
  if (std::ranges::none_of(zones, same)) zones.push_back(std::move(zone));
}

/// Half of the sockets would pass for the whole, so one unreadable zone rules all of them out.
std::unique_ptr<Sensor> open_zones(std::vector<Zone> zones, Finding& finding) {
  std::vector<std::string> names;
  for (Zone& zone : zones) {
    errno = 0;
    zone.last = read_number(zone.file);
    if (zone.last.value_or(0) <= 0) {
      const int error = errno;
      finding.detail =
          fmt::format("{}: {}", zone.file, error != 0 ? std::strerror(error) : "it holds no count");
      if (error == EACCES) {
        finding.remedy =
            "Until the next boot: sudo chmod a+r /sys/class/powercap/intel-rapl*/energy_uj. Linux "
            "hides these from users because power readings can leak secrets, so on a shared "
            "machine give them to one group only.";
      }
      return nullptr;
    }
    names.push_back(zone.name);
  }
  if (zones.empty()) return nullptr;
  finding = {finding.sensor, true, fmt::to_string(fmt::join(names, " + "))};
  return std::make_unique<Rapl>(std::move(zones));
}

}  // namespace

void find_rapl(const std::string& root, Sensors& sensors) {
  const std::string folder = root + "/sys/class/powercap/";
  const std::vector<std::string> entries = list_folder(folder);
  std::vector<Zone> packages;
  std::vector<Zone> memories;
  bool platform = false;
  // The mmio tree shows the same zones again, and counts only where the other lacks them.
  for (const char* tree : {"intel-rapl:", "intel-rapl-mmio:"}) {
    const bool has_packages = !packages.empty();
    const bool has_memories = !memories.empty();
    for (const std::string& entry : entries) {
      if (!entry.starts_with(tree)) continue;
      const std::string name = read_word(folder + entry + "/name");
      platform = platform || name.starts_with("psys");
      if (name.starts_with("package-") && !has_packages) add_zone(packages, name, folder + entry);
      if (name != "dram" || has_memories) continue;
      const std::string parent = read_word(folder + entry.substr(0, entry.rfind(':')) + "/name");
      add_zone(memories, (parent.empty() ? entry : parent) + "/dram", folder + entry);
    }
  }
  Finding cpu{"CPU (RAPL)", false, "there is no package zone in /sys/class/powercap",
              "Virtual machines have none. On bare metal: sudo modprobe intel_rapl_msr, which "
              "serves AMD too. In a container, mount /sys/devices/virtual/powercap."};
  if (!packages.empty()) cpu.remedy.clear();
  sensors.cpu = open_zones(std::move(packages), cpu);
  if (cpu.works && platform) cpu.detail += " (psys overlaps them, and is left out)";
  Finding memory{"Memory (RAPL)", false, "there is no dram zone, as on most desktops and on AMD"};
  sensors.memory = open_zones(std::move(memories), memory);
  sensors.findings.push_back(std::move(cpu));
  sensors.findings.push_back(std::move(memory));
}

}  // namespace leanwatt::energy

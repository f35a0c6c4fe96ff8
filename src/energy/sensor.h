#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/units.h"

namespace leanwatt::energy {

/// One device's energy. Use from one thread at a time.
class Sensor {
 public:
  virtual ~Sensor() = default;
  /// The energy since the last call, or since opening, which was `elapsed` ago. Empty when that is
  /// not known: never a made-up zero.
  [[nodiscard]] virtual std::optional<Joules> read(Seconds elapsed) = 0;
};

/// How busy each process kept a GPU, on any scale. The pids may be those of a container's host.
using GpuUsers = std::map<pid_t, double>;

class Gpu : public Sensor {
 public:
  /// From 0 to 1.
  [[nodiscard]] virtual std::optional<double> utilization() = 0;
  /// Since the last call. Empty if the driver does not say.
  [[nodiscard]] virtual std::optional<GpuUsers> users() = 0;

  std::string name;
  /// The board's power limit, which stands in for its TDP.
  std::optional<Watts> limit;
  /// The part of the board that this job was given: less than 1 for MIG.
  double slice = 1;
};

/// What the search for one kind of sensor found, for people.
struct Finding {
  std::string sensor;
  bool works = false;
  std::string detail;
  /// How to make it work, where there is a way.
  std::string remedy;
};

struct Sensors {
  std::unique_ptr<Sensor> cpu;
  std::unique_ptr<Sensor> memory;
  std::vector<std::unique_ptr<Gpu>> gpus;
  std::vector<Finding> findings;
};

// Each adds what it finds. `root` stands before every path, so that tests can supply /sys.
void find_rapl(const std::string& root, Sensors& sensors);
void find_nvidia_gpus(Sensors& sensors);
void find_amd_gpus(const std::string& root, Sensors& sensors);

/// Turns readings of power into energy, by the trapezoid rule.
class PowerIntegral {
 public:
  std::optional<Joules> add(std::optional<Watts> power, Seconds elapsed) {
    const std::optional<Watts> before = last_ ? last_ : power;
    last_ = power;
    if (!power) return std::nullopt;
    return (*before + *power) / 2 * elapsed;
  }

 private:
  std::optional<Watts> last_;
};

}  // namespace leanwatt::energy

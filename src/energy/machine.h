#pragma once

#include <string>
#include <vector>

#include "energy/sensor.h"
#include "energy/window.h"

namespace leanwatt::energy {

/// What stands before /sys and the machine-wide files of /proc: LEANWATT_SYSTEM_ROOT, or "".
std::string system_root();

/// This machine's sensors and load. Use from one thread at a time.
class Machine {
 public:
  /// Finds the sensors, and starts the first window.
  explicit Machine(std::string root);

  /// Ends the window, which lasted `length` and in which `tree` used `our_cpu`, and starts another.
  [[nodiscard]] Window read(Seconds length, Seconds our_cpu, const ProcessTree& tree);

  /// A window with no readings, by which work is priced until the first one ends.
  [[nodiscard]] Window unread() const;

  [[nodiscard]] const Sensors& sensors() const { return sensors_; }

 private:
  /// What one GPU said before.
  struct History {
    bool worked = false;
    std::optional<double> utilization;
    /// Its share while it last had users.
    GpuShare share;
  };

  void read_gpus(Window& window, const ProcessTree& tree);

  std::string root_;
  Sensors sensors_;
  Seconds busy_;
  bool contained_ = false;
  std::vector<History> histories_;
  int last_clients_ = 0;
};

}  // namespace leanwatt::energy

#pragma once

#include <optional>
#include <vector>

#include "energy/energy.h"
#include "energy/gpu_share.h"
#include "energy/model.h"

namespace leanwatt::energy {

/// What some work occupied.
struct Usage {
  Seconds cpu;
  double gb_seconds = 0;
  /// Its part of the time that passed, by which it shares the job's GPUs and TPUs.
  Seconds presence;

  Usage& operator+=(const Usage& other) {
    return *this = {cpu + other.cpu, gb_seconds + other.gb_seconds, presence + other.presence};
  }
  [[nodiscard]] Usage operator*(double k) const { return {cpu * k, gb_seconds * k, presence * k}; }
};

/// What the whole machine did between two readings of its sensors.
struct Window {
  struct Board {
    std::optional<Joules> energy;
    /// Read only where there is no energy.
    std::optional<double> utilization;
    std::optional<Watts> limit;
    double slice = 1;
    GpuShare share;
  };

  Seconds length{1};
  /// The CPU time of all processes, ours included.
  Seconds busy;
  double installed_gb = 1;
  double used_gb = 0;
  std::optional<Joules> cpu;
  std::optional<Joules> memory;
  std::vector<Board> gpus;
  /// A sensor that had worked gave nothing.
  bool gap = false;

  /// The energy that falls to `usage`, which is linear in it. With a `group`, GPUs are shared by
  /// that group's pids where they are known.
  [[nodiscard]] Energy price(const Usage& usage, const Model& model,
                             std::optional<Group> group = std::nullopt) const;

  /// The mean power of the whole machine, modelled where it is not measured.
  [[nodiscard]] Watts machine_power(const Model& model) const;
};

}  // namespace leanwatt::energy

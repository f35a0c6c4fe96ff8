#pragma once

#include <vector>

#include "energy/nvml.h"

namespace leanwatt::energy {

/// One board, and the MIG instances on it that the job was given, if it was not given all of it.
struct NvidiaDevice {
  Nvml::Device board = nullptr;
  std::vector<Nvml::Device> instances;
};

/// The boards that CUDA_VISIBLE_DEVICES leaves to the job, each once. `nvml` is initialised.
std::vector<NvidiaDevice> visible_devices(const Nvml& nvml);

}  // namespace leanwatt::energy

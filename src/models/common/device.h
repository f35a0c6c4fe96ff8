#pragma once

#include <c10/core/Device.h>

#include <string_view>

#include "models/classifier.h"

namespace leanwatt::models {

/// The device to work on. Throws UsageError if it is a GPU that is not there.
/// It also gives LibTorch one thread for each core that this process may use, or as many as
/// OMP_NUM_THREADS says, so call it before any work.
c10::Device open_device(Device wanted);

/// Throws UsageError, which advises `remedy`, if a training step of so many bytes on the CPU is
/// more than the machine's memory. A GPU reports that by itself.
void check_memory(c10::Device device, size_t bytes, std::string_view remedy);

}  // namespace leanwatt::models

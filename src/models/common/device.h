#pragma once

#include <c10/core/Device.h>

#include "models/classifier.h"

namespace leanwatt::models {

/// The device to work on. Throws UsageError if it is a GPU that is not there.
/// It also gives LibTorch one thread for each core that this process may use, or as many as
/// OMP_NUM_THREADS says, so call it before any work.
c10::Device open_device(Device wanted);

}  // namespace leanwatt::models

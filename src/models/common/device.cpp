#include "models/common/device.h"

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>

#include "core/error.h"
#include "energy/resources.h"

namespace leanwatt::models {
namespace {

/// LibTorch counts the machine's physical cores, whichever of them the job was given.
void fit_threads_to_cores() {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const auto cores = static_cast<int>(std::ceil(energy::cpu_capacity()));
  at::set_num_threads(std::min(at::get_num_threads(), cores));
}

}  // namespace

c10::Device open_device(Device wanted) {
  static std::once_flag threads;
  std::call_once(threads, fit_threads_to_cores);
  if (wanted == Device::cpu) return c10::kCPU;
  const auto& cuda = at::detail::getCUDAHooks();
  if (cuda.hasCUDA()) return c10::kCUDA;
  if (wanted == Device::automatic) return c10::kCPU;
  throw UsageError("device cuda: {}. Use --device cpu or --device auto.",
                   cuda.hasCUDART() ? "no NVIDIA GPU with a working driver was found"
                                    : "this build of leanwatt has a LibTorch without CUDA");
}

void check_memory(c10::Device device, size_t bytes, std::string_view remedy) {
  const auto memory = static_cast<double>(energy::memory_capacity());
  if (device.is_cpu() && static_cast<double>(bytes) > memory) {
    throw UsageError(
        "A training step would take about {:.0f} GB, but this job may have {:.0f} GB of memory. "
        "Use "
        "{}.",
        static_cast<double>(bytes) / 1e9, memory / 1e9, remedy);
  }
}

}  // namespace leanwatt::models

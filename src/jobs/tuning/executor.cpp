#include "jobs/tuning/executor.h"

#include <algorithm>

#include "core/error.h"
#include "core/random.h"
#include "energy/resources.h"

namespace leanwatt::jobs {

uint32_t trial_seed(uint64_t study_seed, tune::TrialId trial) {
  return Random(study_seed, trial).bits() >> 33U;
}

uint64_t memory_cap_from_gigabytes(double gigabytes) {
  if (gigabytes >= 0 && gigabytes < 1e9) return static_cast<uint64_t>(gigabytes * 1e9);
  throw UsageError("a memory cap is in gigabytes, 0 or more, unlike {}.", gigabytes);
}

uint64_t default_memory_cap(uint64_t largest) {
  static const uint64_t half = energy::memory_capacity() / 2;
  static const auto gigabyte_a_core = static_cast<uint64_t>(energy::cpu_capacity() * 1e9);
  return std::min(half, std::max(gigabyte_a_core, 4 * largest));
}

}  // namespace leanwatt::jobs

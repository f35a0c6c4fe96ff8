#include "jobs/tuning/slots.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "energy/resources.h"

namespace leanwatt::jobs {
namespace {

constexpr int most_workers = 256;

/// A count that the user set stands where it is the lower one.
void limit_threads(process::Environment& variables, int threads) {
  const auto lower_of = [](const char* name, int count) {
    const char* set = std::getenv(name);
    const double wanted = parse_number(set != nullptr ? set : "").value_or(count);
    return wanted >= 1 && wanted < count ? static_cast<int>(wanted) : count;
  };
  threads = lower_of("OMP_NUM_THREADS", threads);
  for (const char* name :
       {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMEXPR_NUM_THREADS",
        "RAYON_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "LOKY_MAX_CPU_COUNT"}) {
    variables[name] = std::to_string(lower_of(name, threads));
  }
}

/// CUDA_VISIBLE_DEVICES for each trial that the GPUs can serve at once.
std::vector<std::string> share_gpus(double each) {
  if (!(each >= 0.01) || (each > 1 && each != std::floor(each))) {
    throw UsageError("--gpus-per-trial {}: give a whole number, or a share such as 0.5.", each);
  }
  const std::vector<std::string> gpus = energy::visible_gpus();
  std::vector<std::string> shares;
  if (each < 1) {
    for (int round = 0; round < static_cast<int>(1 / each + 1e-9); ++round)
      shares.append_range(gpus);
    return shares;
  }
  const auto count = static_cast<size_t>(std::min(each, 1e6));
  for (size_t first = 0; first + count <= gpus.size(); first += count) {
    shares.push_back(fmt::to_string(fmt::join(std::span(gpus).subspan(first, count), ",")));
  }
  return shares;
}

}  // namespace

std::vector<Slot> share_machine(std::optional<int> workers, std::optional<double> gpus_per_trial) {
  if (workers && (*workers < 1 || *workers > most_workers)) {
    throw UsageError("--workers {}: give a number from 1 to {}.", *workers, most_workers);
  }
  const bool with_gpus = gpus_per_trial.value_or(0) != 0;
  const auto gpus = with_gpus ? share_gpus(*gpus_per_trial) : std::vector<std::string>{};
  const size_t count = workers ? *workers : std::max<size_t>(gpus.size(), 1);
  if (with_gpus && count > gpus.size()) {
    throw UsageError(
        "{} worker(s) at --gpus-per-trial {} need more than the {} GPU(s) in sight. "
        "Ask for less, or list the GPUs in CUDA_VISIBLE_DEVICES.",
        count, *gpus_per_trial, energy::visible_gpus().size());
  }
  const std::vector<int> cpus = energy::allowed_cpus();
  const auto cores = static_cast<size_t>(energy::cpu_capacity());
  std::vector<Slot> slots(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t first = i * cpus.size() / count;
    const size_t end = std::max(first + 1, (i + 1) * cpus.size() / count);
    slots[i].cpus.assign_range(std::span(cpus).subspan(first, end - first));
    // One worker with all the cores keeps each library's own choice, which knows about SMT.
    if (count > 1 || cores < cpus.size()) {
      const size_t threads = (i + 1) * cores / count - i * cores / count;
      limit_threads(slots[i].variables, std::clamp<size_t>(threads, 1, end - first));
    }
    if (gpus_per_trial) slots[i].variables["CUDA_VISIBLE_DEVICES"] = with_gpus ? gpus[i] : "";
  }
  return slots;
}

}  // namespace leanwatt::jobs

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace leanwatt::models {

/// Indices of examples.
using Batch = std::vector<size_t>;

/// The examples 0 to count - 1, in an order that only `seed` and `epoch` decide. There are as few
/// batches as `batch_size` allows, and their sizes differ by at most one, so none is a small rest.
std::vector<Batch> shuffled_batches(size_t count, int batch_size, uint64_t seed, int epoch);

/// A learning rate that rises from 0 to `peak`, then falls towards 0.
struct Schedule {
  enum class Fall { linear, cosine };

  double peak = 0;
  int epochs = 1;
  /// The share of all training that the rise takes.
  double warmup = 0.1;
  Fall fall = Fall::linear;

  /// The rate for step `step` (from 0) of the `steps` in epoch `epoch` (from 1). It depends on no
  /// earlier call, so it holds after a restore, even with another batch size. It is above 0 within
  /// the schedule, and keeps its last value beyond it.
  [[nodiscard]] double rate(int epoch, size_t step, size_t steps) const;
};

}  // namespace leanwatt::models

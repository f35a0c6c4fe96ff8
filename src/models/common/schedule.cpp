#include "models/common/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/random.h"

namespace leanwatt::models {

std::vector<Batch> shuffled_batches(size_t count, int batch_size, uint64_t seed, int epoch) {
  Batch order(count);
  std::ranges::iota(order, size_t{0});
  Random(seed, epoch).shuffle(order);
  std::vector<Batch> batches((count + batch_size - 1) / batch_size);
  for (size_t i = 0; i < batches.size(); ++i) {
    batches[i].assign(order.begin() + i * count / batches.size(),
                      order.begin() + (i + 1) * count / batches.size());
  }
  return batches;
}

double Schedule::rate(int epoch, size_t step, size_t steps) const {
  const double all = static_cast<double>(steps) * epochs;
  const double middle = static_cast<double>((epoch - 1) * steps + step) + 0.5;
  const double done = std::min(middle, all - 0.5) / all;
  if (done < warmup) return peak * done / warmup;
  const double fallen = (done - warmup) / (1 - warmup);
  return peak * (fall == Fall::linear ? 1 - fallen : (1 + std::cos(std::numbers::pi * fallen)) / 2);
}

}  // namespace leanwatt::models

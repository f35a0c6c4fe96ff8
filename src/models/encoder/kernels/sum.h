#pragma once

#include "models/common/vectors.h"

namespace leanwatt::models::encoder {

/// The sum of `term(i)` for i below `count`, in enough parts to fill the vector units.
float sum_of(int64_t count, const auto& term) {
  constexpr int parts = 32;
  alignas(64) float sums[parts] = {};
  int64_t done = 0;
  for (; done + parts <= count; done += parts) {
#pragma omp simd
    for (int i = 0; i < parts; ++i) sums[i] += term(done + i);
  }
  const Vector<8> sum = load<8>(sums) + load<8>(sums + 8) + load<8>(sums + 16) + load<8>(sums + 24);
  float total = ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
  for (; done < count; ++done) total += term(done);
  return total;
}

}  // namespace leanwatt::models::encoder

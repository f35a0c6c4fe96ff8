#include "models/encoder/kernels/balance.h"

#include <algorithm>
#include <cmath>

#include "models/common/vectors.h"

namespace leanwatt::models::encoder {
namespace {

/// The length of each column over that of the median column, and at least `least`.
std::vector<float> relative_lengths(std::span<const Matrix> matrices, float least) {
  std::vector<float> squares(matrices[0].columns);
  vectorized([&, sums = squares.data(), count = std::ssize(squares)] {
    for (const Matrix& matrix : matrices) {
      for (int64_t row = 0; row < matrix.rows; ++row) {
        const float* x = matrix.at(row);
#pragma omp simd
        for (int64_t i = 0; i < count; ++i) sums[i] += x[i] * x[i];
      }
    }
  });
  std::vector<float> sorted = squares;
  std::erase_if(sorted, [](float x) { return !std::isnormal(x); });
  std::ranges::sort(sorted);
  for (float& x : squares) {
    x = sorted.empty() ? 1 : std::max(least, std::sqrt(x / sorted[sorted.size() / 2]));
  }
  return squares;
}

}  // namespace

std::vector<float> balancing_factors(const Matrix& sample, std::span<const Matrix> weights) {
  // A feature that is small in the sample may not be so in other texts.
  const std::vector<float> inputs = relative_lengths({&sample, 1}, 1);
  std::vector<float> factors = relative_lengths(weights, 0.01F);
  for (size_t i = 0; i < factors.size(); ++i) factors[i] = std::sqrt(factors[i] / inputs[i]);
  return factors;
}

}  // namespace leanwatt::models::encoder

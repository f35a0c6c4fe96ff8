#include "models/encoder/kernels/rows.h"

#include <cmath>
#include <vector>

#include "models/common/parallel.h"
#include "models/encoder/kernels/sum.h"

namespace leanwatt::models::encoder {
namespace {

void normalize_row(const Norm& norm, int64_t row, const float* residual, float* output) {
  const int64_t width = norm.branch.columns;
  const float* weight = norm.weight;
  const float* bias = norm.bias;
  float* x = norm.branch.at(row);
  if (norm.dropout.rate > 0) {
    const Dropout::Row mask = norm.dropout.row(row);
#pragma omp simd
    for (int64_t i = 0; i < width; ++i) x[i] *= mask[i];
  }
  const float mean = sum_of(width, [=](int64_t i) { return x[i] += residual[i]; }) / width;
  const float squares = sum_of(width, [=](int64_t i) { return (x[i] - mean) * (x[i] - mean); });
  const float inverse = norm.inverse_spreads[row] = 1 / std::sqrt(squares / width + norm.epsilon);
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) {
    x[i] = (x[i] - mean) * inverse;
    output[i] = x[i] * weight[i] + bias[i];
  }
}

/// `sums` holds the slopes of the weight, then those of the bias.
void normalize_row_backward(const Norm& norm, int64_t row, float* slopes, float* sums) {
  const int64_t width = norm.branch.columns;
  const float* weight = norm.weight;
  float* x = norm.branch.at(row);
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) {
    sums[i] += slopes[i] * x[i];
    sums[width + i] += slopes[i];
    slopes[i] *= weight[i];
  }
  const float mean = sum_of(width, [=](int64_t i) { return slopes[i]; }) / width;
  const float along = sum_of(width, [=](int64_t i) { return slopes[i] * x[i]; }) / width;
  const float inverse = norm.inverse_spreads[row];
  const Dropout::Row mask = norm.dropout.row(row);
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) {
    slopes[i] = (slopes[i] - mean - along * x[i]) * inverse;
    x[i] = slopes[i] * mask[i];
  }
}

/// The standard normal distribution at one point.
struct Normal {
  float below;
  float density;
};

/// Within 3e-7, by formula 26.2.17 of Abramowitz and Stegun.
Normal normal(float x) {
  const float density = exponential(-0.5F * x * x) * 0.39894228F;
  const float t = 1 / (1 + 0.2316419F * std::abs(x));
  const float high_terms = 1.781477937F + t * (-1.821255978F + t * 1.330274429F);
  const float tail = density * t * (0.319381530F + t * (-0.356563782F + t * high_terms));
  return {x < 0 ? tail : 1 - tail, density};
}

/// Calls `body(i)` for every element of `matrix`, on all threads.
void for_elements(const Matrix& matrix, const auto& body) {
  for_ranges(matrix.rows, matrix.columns, [&](int64_t first, int64_t end) {
    vectorized([body, from = first * matrix.columns, to = end * matrix.columns] {
      const auto own = body;  // a copy, which no store can change
#pragma omp simd simdlen(32)
      for (int64_t i = from; i < to; ++i) own(i);
    });
  });
}

}  // namespace

void normalize(const Norm& norm, const Matrix& residual, const Matrix& output) {
  for_ranges(output.rows, output.columns, [&](int64_t first, int64_t end) {
    vectorized([&] {
      for (int64_t row = first; row < end; ++row) {
        normalize_row(norm, row, residual.at(row), output.at(row));
      }
    });
  });
}

void normalize_backward(const Norm& norm, const Matrix& slopes, float* weight_slopes,
                        float* bias_slopes) {
  const int64_t width = slopes.columns;
  std::vector<float> sums(2 * width);
  sum_ranges(slopes.rows, width, sums.data(), 2 * width,
             [&](int64_t first, int64_t end, float* partial) {
               vectorized([&] {
                 for (int64_t row = first; row < end; ++row) {
                   normalize_row_backward(norm, row, slopes.at(row), partial);
                 }
               });
             });
  for (int64_t i = 0; i < width; ++i) {
    weight_slopes[i] += sums[i];
    bias_slopes[i] += sums[width + i];
  }
}

void gelu(const Matrix& input, const Matrix& output) {
  for_elements(input,
               [x = input.data, y = output.data](int64_t i) { y[i] = x[i] * normal(x[i]).below; });
}

void gelu_backward(const Matrix& input, const Matrix& slopes) {
  for_elements(input, [x = input.data, slope = slopes.data](int64_t i) {
    const Normal at = normal(x[i]);
    slope[i] *= at.below + x[i] * at.density;
    x[i] *= at.below;
  });
}

}  // namespace leanwatt::models::encoder

#pragma once

#include <cstdint>

// Products of the small and narrow fp32 matrices of EfficientNet and the LSTM. They use AVX-512 on
// every CPU that has it, which LibTorch's MKL does on Intel's alone. They need vector_lanes() > 0.

namespace leanwatt::models {

/// A view of floats, with steps counted in floats. One of the two steps is 1.
struct Matrix {
  float* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t row_step = columns;
  int64_t column_step = 1;

  [[nodiscard]] float* at(int64_t row, int64_t column = 0) const {
    return data + row * row_step + column * column_step;
  }
  [[nodiscard]] Matrix transposed() const { return {data, columns, rows, column_step, row_step}; }
  [[nodiscard]] Matrix some_rows(int64_t first, int64_t end) const {
    return {at(first), end - first, columns, row_step, column_step};
  }
  [[nodiscard]] Matrix some_columns(int64_t first, int64_t end) const {
    return {at(0, first), rows, end - first, row_step, column_step};
  }
};

/// product = a b, on the calling thread. `product` is not transposed, and overlaps neither.
void multiply_here(const Matrix& a, const Matrix& b, const Matrix& product);

/// The same on all threads, into a contiguous `product`. Their number does not change a bit of it.
void multiply(const Matrix& a, const Matrix& b, const Matrix& product);

/// Adds up the rows of `matrix`, which is not transposed.
void sum_rows(const Matrix& matrix, float* sums);

}  // namespace leanwatt::models

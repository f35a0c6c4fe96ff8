#pragma once

#include <ATen/ops/from_blob.h>

#include "models/common/matrix.h"

// The same floats as a Matrix and as a tensor. They must be contiguous, and on the CPU.

namespace leanwatt::models {

inline Matrix matrix_of(const at::Tensor& tensor) {
  return {tensor.data_ptr<float>(), tensor.size(0), tensor.size(1)};
}

inline at::Tensor tensor_of(const Matrix& matrix) {
  return at::from_blob(matrix.data, {matrix.rows, matrix.columns}, at::kFloat);
}

}  // namespace leanwatt::models

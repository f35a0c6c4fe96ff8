#pragma once

#include "models/common/matrix.h"
#include "models/encoder/kernels/dropout.h"

// The steps of a layer that work on each token alone, and their backward passes. Matrices have a
// row for each token, and are contiguous. A "slope" is the derivative of the loss.

namespace leanwatt::models::encoder {

/// A layer normalisation of `residual + dropout(branch)`.
struct Norm {
  const float* weight = nullptr;
  const float* bias = nullptr;
  float epsilon = 0;
  Dropout dropout;
  /// Holds the branch before normalize(), and what the backward pass needs after it.
  Matrix branch;
  /// Likewise kept: one number a row.
  float* inverse_spreads = nullptr;
};

/// `output` may be `residual`.
void normalize(const Norm& norm, const Matrix& residual, const Matrix& output);

/// Turns `slopes` from those of the output into those of the residual, and the norm's `branch` into
/// the slopes of the branch. Adds to `weight_slopes` and `bias_slopes`.
void normalize_backward(const Norm& norm, const Matrix& slopes, float* weight_slopes,
                        float* bias_slopes);

/// `output` may be `input`.
void gelu(const Matrix& input, const Matrix& output);

/// Turns `slopes` from those of the output into those of the input, and `input` into the output.
void gelu_backward(const Matrix& input, const Matrix& slopes);

}  // namespace leanwatt::models::encoder

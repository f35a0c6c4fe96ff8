#pragma once

#include "models/common/matrix.h"

// The matrix products of training, in 16-bit whole numbers, which a CPU multiplies twice as fast as
// floats. Each run of 256 numbers along the sum has a scale of its own, which gives it a length of
// 2^15. So no sum overflows 32 bits, and a product is off by about 2 parts in 10,000: less than in
// the half precision that GPUs train in.

namespace leanwatt::models::encoder {

/// product = start + a b, on all threads. Their number does not change a bit of it. `start` may be
/// empty, `product` itself, or one row with a row_step of 0. Needs vector_lanes() > 0.
void multiply_int16(const Matrix& a, const Matrix& b, const Matrix& product,
                    const Matrix& start = {});

}  // namespace leanwatt::models::encoder

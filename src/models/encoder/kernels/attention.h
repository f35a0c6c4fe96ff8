#pragma once

#include <span>

#include "models/common/matrix.h"
#include "models/encoder/kernels/dropout.h"

namespace leanwatt::models::encoder {

/// Attention within each of several texts, whose tokens lie end to end without padding.
struct Attention {
  /// The row at which each text starts, and then the number of rows.
  std::span<const int64_t> starts;
  int64_t heads = 0;
  Dropout dropout;
  /// A row for each token, or one for each text.
  Matrix queries;
  Matrix keys;
  Matrix values;
};

/// `output` has the shape of the queries, and may be them.
void attend(const Attention& attention, const Matrix& output);

/// From the slopes of the output. Replaces the queries, keys and values by their slopes.
void attend_backward(const Attention& attention, const Matrix& slopes);

}  // namespace leanwatt::models::encoder

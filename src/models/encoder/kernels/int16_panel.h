#pragma once

#include <cstdint>

#include "models/common/matrix.h"

namespace leanwatt::models::encoder::int16 {

inline constexpr int64_t run = 256;
inline constexpr int64_t panel_lines = 16;
/// The most lines that are rounded at once. As a left factor, they stay in the second cache.
inline constexpr int64_t block_lines = 256;

/// One run of 16 rows of a left factor, or of 16 columns of a right factor.
struct alignas(64) Panel {
  /// Two neighbouring numbers of each line.
  int32_t pairs[run / 2][panel_lines];
  float scales[panel_lines];
};

/// Rounds up to block_lines rows of up to `run` numbers. An odd last number is paired with 0.
void round_block(const Matrix& block, Panel* panels);

}  // namespace leanwatt::models::encoder::int16

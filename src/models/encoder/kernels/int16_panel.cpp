#include "models/encoder/kernels/int16_panel.h"

#include <cmath>

#include "models/common/vectors.h"
#include "models/encoder/kernels/sum.h"

namespace leanwatt::models::encoder::int16 {
namespace {

/// It is above 0, and covers numbers whose squares underflow.
float scale_of(float squares) { return (std::sqrt(squares) + 1e-17F) * (1.0F / 32760); }

/// Adding 1.5 * 2^23 leaves the rounded number in the low bits.
uint32_t rounded(float x) { return std::bit_cast<uint32_t>(x + 0x1.8p23F); }

void round_contiguous_lines(const Matrix& block, Panel* panels) {
  const int64_t count = block.columns;
  for (int64_t line = 0; line < block.rows; ++line) {
    Panel& panel = panels[line / panel_lines];
    const float* x = block.at(line);
    const float scale = scale_of(sum_of(count, [=](int64_t i) { return x[i] * x[i]; }));
    const float inverse = 1 / (panel.scales[line % panel_lines] = scale);
    int16_t numbers[run + 1];
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) numbers[i] = static_cast<int16_t>(rounded(x[i] * inverse));
    numbers[count] = 0;
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; i += 2) {
      std::memcpy(&panel.pairs[i / 2][line % panel_lines], numbers + i, sizeof(int32_t));
    }
  }
}

void round_interleaved_lines(const Matrix& block, Panel* panels) {
  const int64_t lines = block.rows;
  float factors[block_lines] = {};
  for (int64_t i = 0; i < block.columns; ++i) {
    const float* x = block.at(0, i);
#pragma omp simd
    for (int64_t line = 0; line < lines; ++line) factors[line] += x[line] * x[line];
  }
  for (int64_t line = 0; line < lines; ++line) {
    factors[line] =
        1 / (panels[line / panel_lines].scales[line % panel_lines] = scale_of(factors[line]));
  }
  static constexpr float zeros[block_lines] = {};
  for (int64_t i = 0; i < block.columns; i += 2) {
    const float* even = block.at(0, i);
    const float* odd = i + 1 < block.columns ? block.at(0, i + 1) : zeros;
    const auto pair_up = [&](int64_t first, int64_t count) {
      int32_t* pairs = panels[first / panel_lines].pairs[i / 2];
#pragma omp simd
      for (int64_t j = 0; j < count; ++j) {
        const float factor = factors[first + j];
        pairs[j] = static_cast<int32_t>((rounded(even[first + j] * factor) & 0xFFFFU) |
                                        rounded(odd[first + j] * factor) << 16U);
      }
    };
    int64_t first = 0;
    for (; first + panel_lines <= lines; first += panel_lines) pair_up(first, panel_lines);
    if (first < lines) pair_up(first, lines - first);
  }
}

}  // namespace

void round_block(const Matrix& block, Panel* panels) {
  vectorized([&] {
    const Matrix own = block;  // a copy, which no store can change
    own.column_step == 1 ? round_contiguous_lines(own, panels)
                         : round_interleaved_lines(own, panels);
  });
}

}  // namespace leanwatt::models::encoder::int16

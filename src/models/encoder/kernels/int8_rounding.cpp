#include <algorithm>
#include <cmath>

#include "models/common/parallel.h"
#include "models/common/vectors.h"
#include "models/encoder/kernels/int8.h"

namespace leanwatt::models::encoder {
namespace {

using namespace int8;
using Floats = Vector<8>;

// The longest that a vector of 32 may be. Rounding adds at most sqrt(32) / 2 to that.
constexpr float longest_input = 158;
constexpr float longest_weights = 200;
static_assert((longest_input + 2.83F) * (longest_weights + 2.83F) < INT16_MAX);
/// The largest input. Also the most for two neighbouring weights together, whose products with
/// inputs of up to 255 are added before any other.
constexpr float largest = 127;
/// Keeps the scale of zeros from being 0.
constexpr float finest_scale = 1e-30F;

Floats larger(Floats a, Floats b) { return b > a ? b : a; }
Floats magnitude(Floats x) { return larger(x, -x); }
Floats neighbours(Floats x) { return __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6); }
Floats other_pair(Floats x) { return __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5); }
Floats other_half(Floats x) { return __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3); }

/// Calls `body(row, numbers)` on all threads, with each row times `factors`, and then zeros up to a
/// whole run.
void for_rows(const Matrix& matrix, std::span<const float> factors, const auto& body) {
  for_ranges(matrix.rows, matrix.columns, [&](int64_t first, int64_t end) {
    std::vector<float> kept(matrix.columns + run);
    vectorized([&, numbers = kept.data(), factor = factors.data(), count = matrix.columns] {
      for (int64_t row = first; row < end; ++row) {
        const float* given = matrix.at(row);
#pragma omp simd
        for (int64_t i = 0; i < count; ++i) numbers[i] = given[i] * factor[i];
        body(row, numbers);
      }
    });
  });
}

/// The finest scale that keeps a run within the limits. NaN if it holds one.
template <bool weights>
float scale_of(const float* numbers) {
  Floats squares{}, peak{};
#pragma GCC unroll 8
  for (int i = 0; i < run; i += 8) {
    const Floats x = magnitude(load<8>(numbers + i));
    squares += x * x;
    peak = larger(peak, weights ? x + neighbours(x) : x);
  }
  squares += other_half(squares);
  squares += neighbours(squares);
  peak = larger(peak, other_half(peak));
  peak = larger(peak, neighbours(peak));
  const float length = std::sqrt(larger(squares, other_pair(squares))[0]);
  return std::max(length * (1 / (weights ? longest_weights : longest_input)),
                  larger(peak, other_pair(peak))[0] * (1 / largest) + finest_scale);
}

/// To the nearest whole multiple of `scale`, plus 128.
void round_run(const float* numbers, float scale, uint8_t* bytes) {
  // Adding 1.5 * 2^23 leaves the rounded number in the low bits.
  const float inverse = 1 / scale;
#pragma omp simd
  for (int i = 0; i < run; ++i) {
    bytes[i] = static_cast<uint8_t>(std::bit_cast<uint32_t>(numbers[i] * inverse + 0x1.8001p23F));
  }
}

/// Gives the scale of one output's weights, and puts them into `column` of `panels`.
float pack(const float* weights, int64_t runs, Panel* panels, int64_t column) {
  float scale = 0;
  for (int64_t index = 0; index < runs; ++index) {
    const float needed = scale_of<true>(weights + index * run);
    if (needed > scale || std::isnan(needed)) scale = needed;
  }
  for (int64_t index = 0; index < runs; ++index) {
    uint8_t bytes[run];
    round_run(weights + index * run, scale, bytes);
    int first_pairs = 0, second_pairs = 0;
#pragma omp simd reduction(+ : first_pairs, second_pairs)
    for (int i = 0; i < run; i += 4) {
      first_pairs += bytes[i] + bytes[i + 1] - 256;
      second_pairs += bytes[i + 2] + bytes[i + 3] - 256;
    }
    Panel& panel = panels[index];
    panel.sums[column][0] = static_cast<int16_t>(first_pairs);
    panel.sums[column][1] = static_cast<int16_t>(second_pairs);
    for (uint8_t& byte : bytes) byte -= 128;
    for (int i = 0; i < run; i += 4) std::memcpy(panel.bytes[i / 4][column], bytes + i, 4);
  }
  return scale;
}

}  // namespace

void Int8Input::assign(const Matrix& input, std::span<const float> factors) {
  const int64_t runs = (input.columns + run - 1) / run;
  const int64_t strips = (input.rows + tile_rows - 1) / tile_rows;
  if (std::ssize(tiles_) < strips * runs) tiles_.resize(strips * runs);
  for_rows(input, factors, [&](int64_t row, const float* numbers) {
    Tile* tiles = &tiles_[row / tile_rows * runs];
    const int64_t line = row % tile_rows;
    for (int64_t i = 0; i < runs; ++i) tiles[i].scales[line] = scale_of<false>(numbers + i * run);
    for (int64_t i = 0; i < runs; ++i) {
      round_run(numbers + i * run, tiles[i].scales[line], tiles[i].bytes[line]);
    }
  });
}

Int8Linear::Int8Linear(const Matrix& weight, const float* bias, std::span<const float> factors)
    : runs_((weight.columns + run - 1) / run), bias_(bias, bias + weight.rows) {
  // The widest kernel takes two panels at a time.
  const int64_t panels = (weight.rows + 2 * panel_columns - 1) / (2 * panel_columns) * 2;
  panels_.resize(panels * runs_);
  scales_.resize(panels * panel_columns);
  bias_.resize(panels * panel_columns);
  std::vector<float> inverses(factors.begin(), factors.end());
  for (float& factor : inverses) factor = 1 / factor;
  for_rows(weight, inverses, [&](int64_t row, const float* numbers) {
    scales_[row] = pack(numbers, runs_, &panels_[row / panel_columns * runs_], row % panel_columns);
  });
}

}  // namespace leanwatt::models::encoder

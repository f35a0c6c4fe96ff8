#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/common/matrix.h"

// Linear layers in 8 bits. Weights have a scale for each output. Inputs have one for each run of 64
// numbers in a token, so the few huge features of a transformer coarsen only their neighbours.
//
// AVX2 multiplies bytes four times as fast as floats, as long as the sums stay in 16 bits. Each
// such sum takes 32 products of a run, and the scales bound the length of both vectors of 32, so
// by the Cauchy-Schwarz inequality no input can overflow it.

namespace leanwatt::models::encoder {
namespace int8 {

inline constexpr int run = 64;
inline constexpr int tile_rows = 6;
inline constexpr int panel_columns = 16;

/// One run of six tokens, with 128 added to each number.
struct alignas(32) Tile {
  uint8_t bytes[tile_rows][run];
  float scales[tile_rows];
};

/// One run of the weights of 16 outputs, in groups of four inputs.
struct alignas(64) Panel {
  int8_t bytes[run / 4][panel_columns][4];
  /// Of the first and of the second pairs of the groups. They take the 128 out again.
  int16_t sums[panel_columns][2];
};

}  // namespace int8

/// The input of one or more Int8Linear. It keeps its memory from one assignment to the next.
class Int8Input {
 public:
  /// `factors` are the balancing_factors() of the layers that will take it.
  void assign(const Matrix& input, std::span<const float> factors);

 private:
  friend class Int8Linear;
  std::vector<int8::Tile> tiles_;
};

/// Needs vector_lanes() > 0. Several threads may use it. A row of the output depends on its own row
/// of the input alone.
class Int8Linear {
 public:
  /// `weight` has a row for each output. No argument is needed afterwards.
  Int8Linear(const Matrix& weight, const float* bias, std::span<const float> factors);

  /// output = input weight' + bias
  void apply(const Int8Input& input, const Matrix& output) const;

 private:
  int64_t runs_;
  std::vector<int8::Panel> panels_;
  std::vector<float> scales_;
  std::vector<float> bias_;
};

}  // namespace leanwatt::models::encoder

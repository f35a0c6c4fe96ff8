#include "models/common/parallel.h"
#include "models/encoder/kernels/instructions.h"
#include "models/encoder/kernels/int8.h"

namespace leanwatt::models::encoder {
namespace {

using namespace int8;

/// The bytes of input that stay in the second cache while all the weights pass by.
constexpr int64_t cached_bytes = 160'000;

/// Some strips of tiles, and the panels that multiply them.
struct Block {
  const Tile* tiles;
  const Panel* panels;
  int64_t runs;
  const float* scales;
  const float* bias;
  Matrix output;
};

/// Adds one run to the `totals` of six tokens and two vectors of outputs.
template <typename Set>
void add_run(const Tile& tile, const Panel* panel, int64_t runs, float* totals) {
  using Words = Set::Words;
  constexpr int lanes = Set::lanes;
  const Panel* sides[2] = {panel, panel + lanes / panel_columns * runs};
  constexpr int columns[2] = {0, lanes % panel_columns};
  Words sums[tile_rows][2], weights[2];
#pragma GCC unroll 2
  for (int side = 0; side < 2; ++side) {
    read(weights[side], sides[side]->sums[columns[side]]);
#pragma GCC unroll 6
    for (auto& row : sums) row[side] = Set::start_bytes(weights[side]);
  }
#pragma GCC unroll 16
  for (int group = 0; group < run / 4; ++group) {
    read(weights[0], sides[0]->bytes[group][columns[0]]);
    read(weights[1], sides[1]->bytes[group][columns[1]]);
#pragma GCC unroll 6
    for (int row = 0; row < tile_rows; ++row) {
      int32_t four = 0;
      read(four, &tile.bytes[row][4 * group]);
      const Words inputs = Set::spread(four);
      Set::add_bytes(sums[row][0], inputs, weights[0]);
      Set::add_bytes(sums[row][1], inputs, weights[1]);
    }
  }
#pragma GCC unroll 12
  for (int i = 0; i < 2 * tile_rows; ++i) {
    float* total = totals + i * lanes;
    store<lanes>(load<lanes>(total) + Set::finish_bytes(sums[i / 2][i % 2]) * tile.scales[i / 2],
                 total);
  }
}

template <typename Set>
void multiply_block(const Block& block) {
  constexpr int lanes = Set::lanes, width = 2 * lanes;
  const int64_t runs = block.runs;
  const Matrix output = block.output;
  alignas(64) float totals[tile_rows][width] = {};
  for (int64_t left = 0; left < output.columns; left += width) {
    const Panel* panels = block.panels + left / panel_columns * runs;
    const int64_t count = std::min<int64_t>(width, output.columns - left);
    for (int64_t top = 0; top < output.rows; top += tile_rows) {
      const Tile* tiles = block.tiles + top / tile_rows * runs;
      for (int64_t index = 0; index < runs; ++index) {
        add_run<Set>(tiles[index], panels + index, runs, totals[0]);
        asm("" : : "r"(totals) : "memory");  // the registers belong to the sums
      }
#pragma GCC unroll 6
      for (int row = 0; row < tile_rows; ++row) {
        float spare[width];
        const bool whole = top + row < output.rows && count == width;
        float* to = whole ? output.at(top + row, left) : spare;
#pragma GCC unroll 2
        for (int i = 0; i < width; i += lanes) {
          store<lanes>(load<lanes>(totals[row] + i) * load<lanes>(block.scales + left + i) +
                           load<lanes>(block.bias + left + i),
                       to + i);
          store<lanes>(Vector<lanes>{}, totals[row] + i);
        }
        if (!whole && top + row < output.rows)
          std::copy_n(spare, count, output.at(top + row, left));
      }
    }
  }
}

void multiply(const Block& block) {
  with_instructions([&]<typename Set>(Set) { multiply_block<Set>(block); });
}

}  // namespace

void Int8Linear::apply(const Int8Input& input, const Matrix& output) const {
  constexpr int64_t width = 2 * panel_columns;
  const int64_t strips = (output.rows + tile_rows - 1) / tile_rows;
  const int64_t parts = strips * runs_ * int64_t{sizeof(Tile)} / cached_bytes + 1;
  for_ranges(std::ssize(bias_) / width, output.rows * runs_ * run, [&](int64_t first, int64_t end) {
    const int64_t left = first * width;
    const Matrix own = output.some_columns(left, std::min(end * width, output.columns));
    for (int64_t part = 0; part < parts; ++part) {
      const int64_t top = part * strips / parts, bottom = (part + 1) * strips / parts;
      multiply({&input.tiles_[top * runs_], &panels_[2 * first * runs_], runs_, &scales_[left],
                &bias_[left],
                own.some_rows(top * tile_rows, std::min(bottom * tile_rows, output.rows))});
    }
  });
}

}  // namespace leanwatt::models::encoder

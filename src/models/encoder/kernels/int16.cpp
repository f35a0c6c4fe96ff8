#include "models/encoder/kernels/int16.h"

#include <vector>

#include "models/common/parallel.h"
#include "models/encoder/kernels/instructions.h"
#include "models/encoder/kernels/int16_panel.h"

namespace leanwatt::models::encoder {
namespace {

using namespace int16;

/// One run of a block of rows, and the same run of every column.
struct Factors {
  const Panel* left;
  const Panel* right;
  int64_t pairs;
};

/// The tile of lanes / 2 rows and two vectors of columns whose corner is at (top, first).
template <typename Set>
void multiply_tile(const Factors& factors, int64_t top, int64_t first, const Matrix& start,
                   const Matrix& product) {
  constexpr int lanes = Set::lanes, height = lanes / 2, width = 2 * lanes;
  constexpr int second = lanes % panel_lines;
  const Panel& left = factors.left[top / panel_lines];
  const Panel* right = &factors.right[first / panel_lines];
  const Panel* next = right + lanes / panel_lines;
  const int64_t line = top % panel_lines;
  const int32_t* words = left.pairs[0] + line;
  const int64_t rows = std::min<int64_t>(height, product.rows - top);
  const int64_t columns = std::min<int64_t>(width, product.columns - first);
  for (int64_t row = 0; row < rows; ++row) __builtin_prefetch(product.at(top + row, first + lanes));

  typename Set::Sums sums[height][2] = {};
  typename Set::Words b[2];
#pragma GCC unroll 4
  for (int64_t pair = 0; pair < factors.pairs; ++pair) {
    read(b[0], right->pairs[pair]);
    read(b[1], next->pairs[pair] + second);
#pragma GCC unroll 8
    for (int row = 0; row < height; ++row) {
      const auto a = Set::spread(words[pair * panel_lines + row]);
      Set::add_pairs(sums[row][0], a, b[0]);
      Set::add_pairs(sums[row][1], a, b[1]);
    }
  }

  alignas(64) float tile[height][width];
#pragma GCC unroll 8
  for (int row = 0; row < height; ++row) {
    const float scale = left.scales[line + row];
    store<lanes>(Set::floats(sums[row][0]) * scale * load<lanes>(right->scales), tile[row]);
    store<lanes>(Set::floats(sums[row][1]) * scale * load<lanes>(next->scales + second),
                 tile[row] + lanes);
  }
  static constexpr float zeros[width] = {};
  for (int64_t row = 0; row < rows; ++row) {
    const float* from = start.data != nullptr ? start.at(top + row, first) : zeros;
    float* to = product.at(top + row, first);
    int64_t i = 0;
#pragma GCC unroll 2
    for (; i < width && i + lanes <= columns; i += lanes) {
      store<lanes>(load<lanes>(from + i) + load<lanes>(tile[row] + i), to + i);
    }
    for (; i < columns; ++i) to[i] = from[i] + tile[row][i];
  }
}

void multiply_block(const Factors& factors, const Matrix& start, const Matrix& product) {
  with_instructions([&]<typename Set>(Set) {
    for (int64_t first = 0; first < product.columns; first += 2 * Set::lanes) {
      for (int64_t top = 0; top < product.rows; top += Set::lanes / 2) {
        multiply_tile<Set>(factors, top, first, start, product);
      }
    }
  });
}

Matrix run_of(const Matrix& lines, int64_t index) {
  return lines.some_columns(index * run, std::min((index + 1) * run, lines.columns));
}

}  // namespace

void multiply_int16(const Matrix& a, const Matrix& b, const Matrix& product, const Matrix& start) {
  const int64_t runs = divide_up(a.columns, run);
  const int64_t blocks = divide_up(b.columns, block_lines);
  // The widest tile takes two panels.
  const int64_t panels_a_run = 2 * divide_up(b.columns, 2 * panel_lines);
  thread_local std::vector<Panel> kept_right;
  if (std::ssize(kept_right) < runs * panels_a_run) kept_right.resize(runs * panels_a_run);
  Panel* right = kept_right.data();
  for_ranges(runs * blocks, run * block_lines, [&](int64_t first, int64_t end) {
    for (int64_t item = first; item < end; ++item) {
      const int64_t index = item % runs, top = item / runs * block_lines;
      const Matrix lines = b.transposed().some_rows(top, std::min(top + block_lines, b.columns));
      round_block(run_of(lines, index), right + index * panels_a_run + top / panel_lines);
    }
  });

  for_ranges(divide_up(a.rows, panel_lines), b.rows * b.columns, [&](int64_t first, int64_t end) {
    thread_local std::vector<Panel> left(block_lines / panel_lines);
    const int64_t last = std::min(end * panel_lines, a.rows);
    for (int64_t top = first * panel_lines; top < last; top += block_lines) {
      const int64_t bottom = std::min(top + block_lines, last);
      const Matrix own = product.some_rows(top, bottom);
      for (int64_t index = 0; index < runs; ++index) {
        const Matrix lines = run_of(a.some_rows(top, bottom), index);
        round_block(lines, left.data());
        multiply_block({left.data(), right + index * panels_a_run, divide_up(lines.columns, 2)},
                       index == 0 ? start.some_rows(top, bottom) : own, own);
      }
    }
  });
}

}  // namespace leanwatt::models::encoder

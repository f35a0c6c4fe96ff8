#include "models/common/matrix.h"

#include <algorithm>
#include <utility>

#include "models/common/parallel.h"
#include "models/common/vectors.h"

// A panel of b, up to three vectors wide, is packed so that it stays in the first cache while tiles
// of rows of a pass by. A tile's sums fill three quarters of the registers.

namespace leanwatt::models {
namespace {

constexpr int64_t most_depth = 192;
constexpr int64_t most_rows = 264;

/// Alternate lanes of `a` and `b`, from lane `from` on.
template <int lanes, int from, int... lane>
Vector<lanes> zip(Vector<lanes> a, Vector<lanes> b, std::integer_sequence<int, lane...>) {
  return __builtin_shufflevector(a, b, (from + lane / 2 + lane % 2 * lanes)...);
}

template <int lanes>
void transpose_square(const float* from, int64_t from_step, float* to, int64_t to_step) {
  constexpr int half = lanes / 2;
  constexpr std::make_integer_sequence<int, lanes> each;
  Vector<lanes> rows[lanes], zipped[lanes];
#pragma GCC unroll 16
  for (int i = 0; i < lanes; ++i) rows[i] = load<lanes>(from + i * from_step);
#pragma GCC unroll 4
  for (int round = 1; round < lanes; round *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < half; ++i) {
      zipped[2 * i] = zip<lanes, 0>(rows[i], rows[i + half], each);
      zipped[2 * i + 1] = zip<lanes, half>(rows[i], rows[i + half], each);
    }
#pragma GCC unroll 16
    for (int i = 0; i < lanes; ++i) rows[i] = zipped[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < lanes; ++i) store<lanes>(rows[i], to + i * to_step);
}

/// Copies `b` into rows of `width` floats, filled up with zeros.
template <int lanes>
void pack(const Matrix& b, float* panel, int64_t width) {
  for (int64_t column = 0; column < width; column += lanes) {
    const int64_t filled = std::min<int64_t>(lanes, b.columns - column);
    float* to = panel + column;
    int64_t row = 0;
    if (filled == lanes && b.column_step == 1) {
      for (; row < b.rows; ++row) store<lanes>(load<lanes>(b.at(row, column)), to + row * width);
    } else if (filled == lanes) {
      for (; row + lanes <= b.rows; row += lanes) {
        transpose_square<lanes>(b.at(row, column), b.column_step, to + row * width, width);
      }
    }
    for (; row < b.rows; ++row) {
      store<lanes>(Vector<lanes>{}, to + row * width);
      for (int64_t i = 0; i < filled; ++i) to[row * width + i] = *b.at(row, column + i);
    }
  }
}

/// Writes or adds the first `count` lanes of `sum`.
template <int lanes>
void put(Vector<lanes> sum, float* to, int64_t count, bool add) {
  if (count >= lanes) return store<lanes>(add ? sum + load<lanes>(to) : sum, to);
  float floats[lanes];
  store<lanes>(sum, floats);
  for (int64_t i = 0; i < count; ++i) to[i] = add ? to[i] + floats[i] : floats[i];
}

/// The `height` rows from `top` on, or as many as there are.
template <int lanes, int vectors, int height>
void multiply_tile(const Matrix& a, const float* panel, const Matrix& product, int64_t top,
                   bool add) {
  const float* rows[height];
  Vector<lanes> sums[height][vectors];
#pragma GCC unroll 8
  for (int i = 0; i < height; ++i) {
    rows[i] = a.at(std::min(top + i, a.rows - 1));
#pragma GCC unroll 3
    for (int j = 0; j < vectors; ++j) sums[i][j] = Vector<lanes>{};
  }
#pragma GCC unroll 2
  for (int64_t k = 0; k < a.columns; ++k) {
#pragma GCC unroll 8
    for (int i = 0; i < height; ++i) {
#pragma GCC unroll 3
      for (int j = 0; j < vectors; ++j) {
        sums[i][j] += rows[i][k * a.column_step] * load<lanes>(panel + (k * vectors + j) * lanes);
      }
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < height; ++i) {
    if (top + i >= a.rows) break;
    float* to = product.at(top + i);
#pragma GCC unroll 3
    for (int j = 0; j < vectors; ++j) {
      put<lanes>(sums[i][j], to + j * lanes, j + 1 < vectors ? lanes : product.columns - j * lanes,
                 add);
    }
  }
}

template <int lanes, int vectors>
void multiply_panel(const Matrix a, const float* panel, const Matrix product, bool add) {
  constexpr int height = lanes == 8 && vectors == 2 ? 6 : 8;
  for (int64_t top = 0; top < a.rows;) {
    // Two tiles of four rows are faster than one of six and a rest of two.
    const int64_t left = a.rows - top;
    if (left <= 8 && divide_up(left, 4) * 4 < divide_up(left, height) * height) {
      multiply_tile<lanes, vectors, 4>(a, panel, product, top, add);
      top += 4;
    } else {
      multiply_tile<lanes, vectors, height>(a, panel, product, top, add);
      top += height;
    }
  }
}

/// Writes or adds a b, where a has at most `most_depth` columns.
template <int lanes>
void multiply_block(const Matrix& a, const Matrix& b, const Matrix& product, bool add) {
  constexpr int widest = lanes == 16 ? 3 : 2;
  alignas(64) float panel[most_depth * widest * lanes];
  for (int64_t first = 0; first < b.columns;) {
    const int64_t left = divide_up(b.columns - first, lanes);
    const int64_t vectors = left == 4 ? 2 : std::min<int64_t>(left, widest);
    const int64_t end = std::min(first + vectors * lanes, b.columns);
    pack<lanes>(b.some_columns(first, end), panel, vectors * lanes);
    const Matrix strip = product.some_columns(first, end);
    if (vectors == 1) {
      multiply_panel<lanes, 1>(a, panel, strip, add);
    } else if (vectors == widest) {
      multiply_panel<lanes, widest>(a, panel, strip, add);
    } else {
      multiply_panel<lanes, 2>(a, panel, strip, add);
    }
    first = end;
  }
}

}  // namespace

void multiply_here(const Matrix& a, const Matrix& b, const Matrix& product) {
  const int64_t depth = divide_up(a.columns, 16 * divide_up(a.columns, most_depth)) * 16;
  for (int64_t top = 0; top < a.rows; top += most_rows) {
    const int64_t bottom = std::min(top + most_rows, a.rows);
    for (int64_t first = 0; first < a.columns; first += depth) {
      const int64_t end = std::min(first + depth, a.columns);
      vectorized([&]<int lanes> {
        multiply_block<lanes>(a.some_rows(top, bottom).some_columns(first, end),
                              b.some_rows(first, end), product.some_rows(top, bottom), first > 0);
      });
    }
  }
}

void multiply(const Matrix& a, const Matrix& b, const Matrix& product) {
  const int64_t depth = a.columns;
  if (depth >= 1024 && depth >= 4 * std::max(a.rows, b.columns)) {
    // A weight's gradient: small, but a sum over every pixel or word of a batch.
    sum_ranges(depth, a.rows + b.columns, product.data, a.rows * b.columns,
               [&](int64_t first, int64_t end, float* partial) {
                 multiply_here(a.some_columns(first, end), b.some_rows(first, end),
                               {partial, a.rows, b.columns});
               });
  } else if (a.rows >= b.columns) {
    for_ranges(divide_up(a.rows, 8), depth * b.columns, [&](int64_t first, int64_t end) {
      const int64_t top = first * 8, bottom = std::min(end * 8, a.rows);
      multiply_here(a.some_rows(top, bottom), b, product.some_rows(top, bottom));
    });
  } else {
    for_ranges(divide_up(b.columns, 16), depth * a.rows, [&](int64_t first, int64_t end) {
      const int64_t left = first * 16, right = std::min(end * 16, b.columns);
      multiply_here(a, b.some_columns(left, right), product.some_columns(left, right));
    });
  }
}

void sum_rows(const Matrix& matrix, float* sums) {
  const int64_t width = matrix.columns;
  sum_ranges(matrix.rows, width, sums, width, [&](int64_t first, int64_t end, float* partial) {
    vectorized([&] {
      for (int64_t row = first; row < end; ++row) {
        const float* values = matrix.at(row);
#pragma omp simd
        for (int64_t i = 0; i < width; ++i) partial[i] += values[i];
      }
    });
  });
}

}  // namespace leanwatt::models

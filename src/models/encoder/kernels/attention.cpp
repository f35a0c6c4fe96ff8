#include "models/encoder/kernels/attention.h"

#include <cmath>

#include "models/common/parallel.h"
#include "models/common/vectors.h"

// A head's scores have a row for each key and a column for each query. The softmax then runs down
// the columns, several at once, and never has to add across a vector.

namespace leanwatt::models::encoder {
namespace {

/// The queries scored at once when nothing is kept, so that their scores stay in the cache.
constexpr int64_t queries_at_once = 96;

/// One head of one text.
struct Head {
  Matrix queries, keys, values;
  /// The output or its slopes.
  Matrix result;
  Dropout dropout;

  [[nodiscard]] float scale() const { return 1 / std::sqrt(static_cast<float>(keys.columns)); }
};

void for_heads(const Attention& all, const Matrix& result,
               c10::function_ref<void(const Head&)> body) {
  const int64_t texts = std::ssize(all.starts) - 1;
  const int64_t width = all.keys.columns / all.heads;
  const bool one_query = all.queries.rows == texts;
  // Texts count fastest, which gives each thread the same lengths.
  for_ranges(all.heads * texts, all.keys.rows / texts * width * 4, [&](int64_t first, int64_t end) {
    for (int64_t item = first; item < end; ++item) {
      const int64_t text = item % texts, left = item / texts * width;
      const auto part = [&](const Matrix& whole, bool one_row) {
        return whole.some_columns(left, left + width)
            .some_rows(one_row ? text : all.starts[text],
                       one_row ? text + 1 : all.starts[text + 1]);
      };
      body({part(all.queries, one_query), part(all.keys, false), part(all.values, false),
            part(result, one_query), all.dropout.part(item)});
    }
  });
}

/// a b', in rows that zeros fill up to whole vectors. Two more rows follow, for sums.
Matrix products(const Matrix& a, const Matrix& b, Scratch& memory) {
  const int64_t lanes = vector_lanes();
  const int64_t step = (b.rows + lanes - 1) / lanes * lanes;
  const Matrix table{memory.reserve((a.rows + 2) * step), a.rows, b.rows, step};
  vectorized([&]<int count> {
    for (int64_t row = 1; row <= table.rows; ++row)
      store<count>(Vector<count>{}, table.at(row) - count);
  });
  multiply_here(a, b.transposed(), table);
  return table;
}

/// Calls `body(row's floats, column, row's mask)` for every element, the filling included.
void for_scores(const Matrix& table, const Dropout& dropout, const auto& body) {
  vectorized([&] {
    const auto own = body;  // a copy, which no store can change
    const int64_t width = table.row_step;
    for (int64_t row = 0; row < table.rows; ++row) {
      const Dropout::Row mask = dropout.row(row);
#pragma omp simd
      for (int64_t column = 0; column < width; ++column) own(row * width + column, column, mask);
    }
  });
}

/// The softmax of the scores, but for the factor of each column, which is in the row after them.
Matrix unscaled_chances(const Head& head, Scratch& memory) {
  const Matrix table = products(head.keys, head.queries, memory);
  float* x = table.data;
  float* sums = table.at(table.rows);
  float* peaks = table.at(table.rows + 1);
  std::fill_n(sums, table.row_step, 0.0F);
  std::copy_n(x, table.row_step, peaks);
  for_scores(table, {}, [=](int64_t i, int64_t query, const auto&) {
    peaks[query] = x[i] > peaks[query] ? +x[i] : +peaks[query];
  });
  for_scores(table, {}, [=, scale = head.scale()](int64_t i, int64_t query, const auto&) {
    sums[query] += x[i] = exponential((x[i] - peaks[query]) * scale);
  });
  for (int64_t query = 0; query < table.row_step; ++query) sums[query] = 1 / sums[query];
  return table;
}

void attend_head(const Head& head) {
  thread_local Scratch memory;
  const Matrix chances = unscaled_chances(head, memory);
  if (head.dropout.rate > 0) {
    for_scores(chances, head.dropout,
               [x = chances.data](int64_t i, int64_t query, auto mask) { x[i] *= mask[query]; });
  }
  multiply_here(chances.transposed(), head.values, head.result);
  vectorized([&] {
    for (int64_t query = 0; query < head.result.rows; ++query) {
      const float factor = *chances.at(chances.rows, query);
      float* output = head.result.at(query);
#pragma omp simd
      for (int64_t i = 0; i < head.result.columns; ++i) output[i] *= factor;
    }
  });
}

void attend_head_backward(const Head& head) {
  thread_local Scratch chance_memory, slope_memory;
  const Matrix chances = unscaled_chances(head, chance_memory);
  const Matrix slopes = products(head.values, head.result, slope_memory);
  float* chance = chances.data;
  float* slope = slopes.data;
  const float* factors = chances.at(chances.rows);
  float* means = slopes.at(slopes.rows);
  std::fill_n(means, slopes.row_step, 0.0F);
  for_scores(chances, head.dropout, [=](int64_t i, int64_t query, auto mask) {
    chance[i] *= factors[query];
    slope[i] *= mask[query];
    means[query] += chance[i] * slope[i];
  });
  for_scores(chances, head.dropout, [=, scale = head.scale()](int64_t i, int64_t query, auto mask) {
    slope[i] = chance[i] * (slope[i] - means[query]) * scale;
    chance[i] *= mask[query];
  });
  multiply_here(chances, head.result, head.values);
  // The slopes of the queries and of the keys each need the other's values.
  const Matrix spare{chance_memory.reserve(head.queries.rows * head.queries.columns),
                     head.queries.rows, head.queries.columns};
  multiply_here(slopes.transposed(), head.keys, spare);
  multiply_here(slopes, head.queries, head.keys);
  for (int64_t row = 0; row < spare.rows; ++row) {
    std::copy_n(spare.at(row), spare.columns, head.queries.at(row));
  }
}

}  // namespace

void attend(const Attention& attention, const Matrix& output) {
  for_heads(attention, output, [](const Head& head) {
    const int64_t count = head.queries.rows;
    const int64_t step = head.dropout.rate > 0 ? count : queries_at_once;
    for (int64_t first = 0; first < count; first += step) {
      Head some = head;
      some.queries = head.queries.some_rows(first, std::min(first + step, count));
      some.result = head.result.some_rows(first, std::min(first + step, count));
      attend_head(some);
    }
  });
}

void attend_backward(const Attention& attention, const Matrix& slopes) {
  for_heads(attention, slopes, attend_head_backward);
}

}  // namespace leanwatt::models::encoder

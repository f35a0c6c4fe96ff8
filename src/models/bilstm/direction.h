#pragma once

#include <algorithm>
#include <limits>

#include "models/bilstm/cell.h"
#include "models/bilstm/engine.h"
#include "models/common/parallel.h"
#include "models/common/views.h"

// Two things make this fast. Padding is never computed. And a word's share of the gates, which is
// two thirds of an LSTM's arithmetic, is computed once a batch however often the word occurs.

namespace leanwatt::models::bilstm {

/// A matrix whose memory is kept.
struct Table : Matrix {
  Table& shape(int64_t row_count, int64_t column_count) {
    static_cast<Matrix&>(*this) = {memory.reserve(row_count * column_count), row_count,
                                   column_count};
    return *this;
  }
  Scratch memory;
};

/// The texts that one thread takes: `first`, and every `every`-th after it.
struct Share {
  int64_t first = 0;
  int64_t every = 1;

  /// Its rows among the `count` from row `start` on.
  [[nodiscard]] Matrix of(const Matrix& all, int64_t start, int64_t count) const {
    return {all.at(start + first), (count - first + every - 1) / every, all.columns,
            all.row_step * every};
  }
};

inline constexpr std::array<float, hidden_size> empty_cell{};

/// One direction. The reverse one reads each text from its end, so both use the same slots.
class Direction {
 public:
  Direction(const Weights& weights, bool reverse) : weights_(&weights), reverse_(reverse) {}

  void prepare(const Packed& batch, const Matrix& vectors) {
    batch_ = &batch;
    vectors_ = vectors;
    multiply(vectors, matrix_of(weight(names().input_weight)).transposed(),
             by_word_.shape(vectors.rows, gate_size));
    tensor_of(by_word_).add_(weight(names().input_bias).add(weight(names().hidden_bias)));
    recurrent_ = weight(names().hidden_weight).t().contiguous();
    const int64_t slots = batch.starts.back();
    gates_.shape(slots, gate_size);
    cells_.shape(slots, hidden_size);
    states_before_.shape(slots, hidden_size);
    std::fill_n(states_before_.data, batch.texts() * hidden_size, 0.0F);
    peak_steps_.resize(batch.texts() * hidden_size);
    carried_.shape(2 * batch.texts(), hidden_size);
  }

  void forward(Share share, const Matrix& features) {
    const Packed& batch = *batch_;
    const Matrix recurrent = matrix_of(recurrent_);
    for (int64_t step = 0; share.first < batch.active(step); ++step) {
      const int64_t start = batch.starts[step], active = batch.active(step);
      multiply_here(share.of(states_before_, start, active), recurrent,
                    share.of(gates_, start, active));
      vectorized([&] {
        for (int64_t text = share.first; text < active; text += share.every) {
          alignas(64) std::array<float, hidden_size> last_state;
          float* state = step + 1 < batch.lengths[text] ? states_before_.at(start + active + text)
                                                        : last_state.data();
          advance<hidden_size>(by_word_.at(word(step, text)), cell_before(step, text),
                               gates_.at(start + text), cells_.at(start + text), state);
          keep_peaks(step, text, state, features.at(batch.order[text], offset()));
        }
      });
    }
  }

  void backward(Share share, const Matrix& feature_slopes) {
    const Packed& batch = *batch_;
    const Matrix recurrent = matrix_of(weight(names().hidden_weight));
    for (int64_t step = batch.lengths[share.first] - 1; step >= 0; --step) {
      const int64_t start = batch.starts[step], active = batch.active(step);
      vectorized([&] {
        for (int64_t text = share.first; text < active; text += share.every) {
          float *state_slopes = carried_.at(text), *cell_slopes = carried_.at(batch.texts() + text);
          if (step + 1 == batch.lengths[text]) {
            std::fill_n(state_slopes, hidden_size, 0.0F);
            std::fill_n(cell_slopes, hidden_size, 0.0F);
          }
          add_peaks(step, text, feature_slopes.at(batch.order[text], offset()), state_slopes);
          retreat<hidden_size>(state_slopes, cell_before(step, text), cells_.at(start + text),
                               gates_.at(start + text), cell_slopes);
        }
      });
      multiply_here(share.of(gates_, start, active), recurrent, share.of(carried_, 0, active));
    }
  }

  /// After backward() for all texts: passes on the weights' gradients, and gives the vectors'.
  at::Tensor finish(const GradientSink& sink) {
    sum_by_word();
    multiply(by_word_, matrix_of(weight(names().input_weight)),
             vector_slopes_.shape(vectors_.rows, embedding_size));
    multiply(gates_.transposed(), states_before_, gradient_.shape(gate_size, hidden_size));
    sink({names().hidden_weight, tensor_of(gradient_)});
    multiply(by_word_.transposed(), vectors_, gradient_.shape(gate_size, embedding_size));
    sink({names().input_weight, tensor_of(gradient_)});
    sum_rows(by_word_, gradient_.data);
    sink({names().input_bias, at::from_blob(gradient_.data, {gate_size})});
    sink({names().hidden_bias, at::from_blob(gradient_.data, {gate_size})});
    return tensor_of(vector_slopes_);
  }

 private:
  [[nodiscard]] const Names& names() const { return directions[reverse_ ? 1 : 0]; }
  [[nodiscard]] const at::Tensor& weight(const std::string& name) const {
    return weights_->at(name);
  }
  /// Of this direction's features.
  [[nodiscard]] int64_t offset() const { return reverse_ ? hidden_size : 0; }

  [[nodiscard]] int64_t word(int64_t step, int64_t text) const {
    return batch_->slots[batch_->starts[reverse_ ? batch_->lengths[text] - 1 - step : step] + text];
  }

  [[nodiscard]] const float* cell_before(int64_t step, int64_t text) const {
    return step == 0 ? empty_cell.data() : cells_.at(batch_->starts[step - 1] + text);
  }

  void keep_peaks(int64_t step, int64_t text, const float* state, float* peaks) {
    int32_t* steps = &peak_steps_[text * hidden_size];
    if (step == 0) std::fill_n(peaks, hidden_size, -std::numeric_limits<float>::infinity());
    const auto now = static_cast<int32_t>(step);
#pragma omp simd
    for (int64_t u = 0; u < hidden_size; ++u) {
      const float peak = peaks[u];
      const int32_t then = steps[u];
      const bool kept = state[u] <= peak;  // false for NaN, which must reach the loss
      peaks[u] = kept ? peak : state[u];
      steps[u] = kept ? then : now;
    }
  }

  void add_peaks(int64_t step, int64_t text, const float* peak_slopes, float* state_slopes) const {
    const int32_t* steps = &peak_steps_[text * hidden_size];
    const auto now = static_cast<int32_t>(step);
#pragma omp simd
    for (int64_t u = 0; u < hidden_size; ++u) {
      const float slope = peak_slopes[u];
      state_slopes[u] += steps[u] == now ? slope : 0;
    }
  }

  /// Replaces each word's share of the gates by its slopes. Threads take words, so none collide.
  void sum_by_word() {
    const int64_t threads = thread_count();
    for_ranges(by_word_.rows, gate_size, [&](int64_t first, int64_t end) {
      std::fill(by_word_.at(first), by_word_.at(end), 0.0F);
    });
    for_ranges(threads, gates_.rows * gate_size, [&](int64_t first, int64_t end) {
      vectorized([&] {
        for (int64_t step = 0; step < batch_->steps(); ++step) {
          for (int64_t text = 0; text < batch_->active(step); ++text) {
            const int64_t index = word(step, text);
            if (index % threads < first || index % threads >= end) continue;
            const float* slopes = gates_.at(batch_->starts[step] + text);
            float* sums = by_word_.at(index);
#pragma omp simd
            for (int64_t i = 0; i < gate_size; ++i) sums[i] += slopes[i];
          }
        }
      });
    });
  }

  const Weights* weights_;
  bool reverse_;
  const Packed* batch_ = nullptr;
  Matrix vectors_;
  at::Tensor recurrent_;
  /// One row a distinct word.
  Table by_word_, vector_slopes_;
  /// One row a slot.
  Table gates_, cells_, states_before_;
  /// Each text's slopes along its state, and below them along its cell.
  Table carried_;
  Table gradient_;
  /// For each text and unit, the step of its maximum.
  std::vector<int32_t> peak_steps_;
};

}  // namespace leanwatt::models::bilstm

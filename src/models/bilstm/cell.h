#pragma once

#include <cstdint>

#include "models/common/vectors.h"

// One step of an LSTM of `size` units on one text, for use within vectorized().

namespace leanwatt::models::bilstm {

/// `gates` comes with the last state's share of the gates' inputs, and leaves with the gates.
/// `word` is the word's share, with the biases.
template <int64_t size>
void advance(const float* word, const float* last_cell, float* gates, float* cell, float* state) {
#pragma omp simd
  for (int64_t u = 0; u < size; ++u) {
    const float input = sigmoid(gates[u] + word[u]);
    const float forget = sigmoid(gates[size + u] + word[size + u]);
    const float candidate = hyperbolic_tangent(gates[2 * size + u] + word[2 * size + u]);
    const float output = sigmoid(gates[3 * size + u] + word[3 * size + u]);
    gates[u] = input;
    gates[size + u] = forget;
    gates[2 * size + u] = candidate;
    gates[3 * size + u] = output;
    cell[u] = forget * last_cell[u] + input * candidate;
    state[u] = output * hyperbolic_tangent(cell[u]);
  }
}

/// Replaces `gates` by the slopes along their inputs, and the slopes along `cell` by those along
/// `last_cell`.
template <int64_t size>
void retreat(const float* state_slopes, const float* last_cell, const float* cell, float* gates,
             float* cell_slopes) {
#pragma omp simd
  for (int64_t u = 0; u < size; ++u) {
    const float input = gates[u], forget = gates[size + u];
    const float candidate = gates[2 * size + u], output = gates[3 * size + u];
    const float squashed = hyperbolic_tangent(cell[u]);
    const float slope = cell_slopes[u] + state_slopes[u] * output * (1 - squashed * squashed);
    gates[u] = slope * candidate * input * (1 - input);
    gates[size + u] = slope * last_cell[u] * forget * (1 - forget);
    gates[2 * size + u] = slope * input * (1 - candidate * candidate);
    gates[3 * size + u] = state_slopes[u] * squashed * output * (1 - output);
    cell_slopes[u] = slope * forget;
  }
}

}  // namespace leanwatt::models::bilstm

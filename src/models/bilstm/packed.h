#pragma once

#include <cstdint>
#include <vector>

namespace leanwatt::models::bilstm {

/// A batch of texts without padding, in the order of PyTorch's PackedSequence: the first word of
/// every text, then the second of every text that has one, and so on, with longer texts first.
struct Packed {
  /// `texts` hold numbers below `vocabulary_size`, and none is empty.
  Packed(const std::vector<std::vector<int32_t>>& texts, int64_t vocabulary_size);

  [[nodiscard]] int64_t texts() const { return std::ssize(order); }
  [[nodiscard]] int64_t steps() const { return std::ssize(starts) - 1; }
  /// How many texts have a word at `step`, which may be steps().
  [[nodiscard]] int64_t active(int64_t step) const {
    return step < steps() ? starts[step + 1] - starts[step] : 0;
  }

  /// For each text from the longest down, its place in the batch and its length.
  std::vector<int64_t> order, lengths;
  /// Where each step's slots start, and where the last one's end.
  std::vector<int64_t> starts;
  /// The batch's distinct words.
  std::vector<int64_t> words;
  /// For each slot, an index into `words`.
  std::vector<int64_t> slots;
};

}  // namespace leanwatt::models::bilstm

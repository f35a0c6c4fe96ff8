#pragma once

#include "active/pool.h"

namespace leanwatt::active {

/// Multinomial logistic regression on terms and embeddings together. The same examples always give
/// the same weights.
class LinearHead {
 public:
  /// Every label is below `classes`. A class without an example gets a probability of 0. If
  /// `balanced`, each class counts the same, and else each example.
  LinearHead(std::span<const Features> examples, std::span<const int> labels, size_t classes,
             bool balanced);

  [[nodiscard]] size_t classes() const { return biases_.size(); }
  /// One row a text. A text without an embedding counts as having the examples' mean.
  [[nodiscard]] std::vector<float> probabilities(std::span<const Features> texts) const;

  /// For examples without terms, logits = weights() x embedding + biases(), with a row a class.
  [[nodiscard]] const std::vector<float>& weights() const { return weights_; }
  [[nodiscard]] const std::vector<float>& biases() const { return biases_; }

 private:
  /// The row of each term in `term_weights_`. Row 0 is all zeros.
  std::vector<uint32_t> rows_;
  std::vector<float> term_weights_;
  std::vector<float> weights_;
  std::vector<float> biases_;
  std::vector<float> mean_;
  std::vector<bool> seen_;
};

}  // namespace leanwatt::active

#pragma once

#include <optional>

#include "active/learner.h"
#include "active/linear_head.h"

namespace leanwatt::active {

/// The cheap learner: a linear head on the pool's n-grams, and on the embeddings that it has.
class Proxy final : public Learner {
 public:
  /// `pool` must outlive it.
  explicit Proxy(Pool& pool) : pool_(&pool) {}

  /// Needs an example.
  void fit(std::span<const Example> examples, size_t classes) override;
  std::vector<float> probabilities(std::span<const size_t> items) override;

  /// The same for texts outside the pool. `vectors` is empty, or has a row for each.
  [[nodiscard]] std::vector<float> predict(std::span<const std::string> texts,
                                           std::span<const float> vectors) const;

 private:
  Pool* pool_;
  std::optional<LinearHead> head_;
};

}  // namespace leanwatt::active

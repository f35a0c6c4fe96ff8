#pragma once

#include <span>
#include <vector>

namespace leanwatt::active {

/// A labelled item of the pool.
struct Example {
  size_t item;
  int label;
};

/// A model that the engine can train and question.
class Learner {
 public:
  virtual ~Learner() = default;
  /// Learns afresh. Every label is below `classes`, and some classes may have no example.
  virtual void fit(std::span<const Example> examples, size_t classes) = 0;
  /// One row an item, of the probability of each class. It is asked for a few thousand at a time.
  virtual std::vector<float> probabilities(std::span<const size_t> items) = 0;
};

}  // namespace leanwatt::active

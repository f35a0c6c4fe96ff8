#pragma once

#include <cstddef>
#include <vector>

namespace leanwatt::stats {

/// Sets predicted classes against true ones, one example at a time. Every score is NaN while there
/// is no example.
class Scorer {
 public:
  explicit Scorer(size_t classes) : counts_(classes) {}

  void add(size_t truth, size_t predicted);

  [[nodiscard]] size_t examples() const { return examples_; }
  [[nodiscard]] double accuracy() const;
  /// The standard error of accuracy(). It stays above 0 when every answer is right.
  [[nodiscard]] double accuracy_error() const;
  /// The mean F1 of the classes that were true or predicted at least once.
  [[nodiscard]] double macro_f1() const;
  /// The same, with each class weighted by how often it was true.
  [[nodiscard]] double weighted_f1() const;
  /// The mean recall of the classes that were true, rescaled so that guessing scores 0 and no
  /// mistake 1. NaN if only one class was true.
  [[nodiscard]] double skill() const;

 private:
  struct Counts {
    double actual = 0;
    double predicted = 0;
    double right = 0;
  };

  std::vector<Counts> counts_;
  size_t examples_ = 0;
  size_t right_ = 0;
};

}  // namespace leanwatt::stats

#include "stats/scorer.h"

#include <cmath>

namespace leanwatt::stats {

void Scorer::add(size_t truth, size_t predicted) {
  ++counts_.at(truth).actual;
  ++counts_.at(predicted).predicted;
  ++examples_;
  if (truth != predicted) return;
  ++counts_[truth].right;
  ++right_;
}

double Scorer::accuracy() const {
  return static_cast<double>(right_) / static_cast<double>(examples_);
}

double Scorer::accuracy_error() const {
  if (examples_ == 0) return NAN;
  // Agresti and Coull (1998): two more right answers and two more wrong ones.
  const auto count = static_cast<double>(examples_ + 4);
  const double share = static_cast<double>(right_ + 2) / count;
  return std::sqrt(share * (1 - share) / count);
}

double Scorer::macro_f1() const {
  double sum = 0;
  double classes = 0;
  for (const auto& [actual, predicted, right] : counts_) {
    if (actual + predicted == 0) continue;
    sum += 2 * right / (actual + predicted);
    ++classes;
  }
  return sum / classes;
}

double Scorer::weighted_f1() const {
  double sum = 0;
  for (const auto& [actual, predicted, right] : counts_) {
    if (actual > 0) sum += actual * 2 * right / (actual + predicted);
  }
  return sum / static_cast<double>(examples_);
}

double Scorer::skill() const {
  double recalls = 0;
  double classes = 0;
  for (const Counts& counts : counts_) {
    if (counts.actual == 0) continue;
    recalls += counts.right / counts.actual;
    ++classes;
  }
  return classes < 2 ? NAN : (recalls - 1) / (classes - 1);
}

}  // namespace leanwatt::stats

#pragma once

#include <span>
#include <vector>

#include "tune/history.h"

namespace leanwatt::tune {

/// What a configuration costs to train, in joules, or in epochs where reports carry no energy.
struct Price {
  /// The first epoch, start-up included.
  double first = 1;
  double epoch = 1;

  [[nodiscard]] double startup() const { return first > epoch ? first - epoch : 0; }
};

/// A ridge regression of the logarithm of cost on the parameters.
class CostModel {
 public:
  /// Learns from the latest of `trials`, which are in rising order.
  CostModel(const History& history, std::span<const TrialId> trials);

  [[nodiscard]] Price price(const Point& point) const;
  /// As far as the trial has shown its own cost, that counts.
  [[nodiscard]] Price price(TrialId trial) const;

 private:
  [[nodiscard]] std::vector<double> features(const Point& point) const;
  [[nodiscard]] double per_epoch(const Stretch& stretch) const;

  const History* history_;
  /// The least that an epoch is taken to cost: meters have a resolution.
  double floor_ = 1;
  /// Weights of the features, for the first epoch and for later ones.
  std::vector<double> first_;
  std::vector<double> later_;
};

}  // namespace leanwatt::tune

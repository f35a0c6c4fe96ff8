#pragma once

#include <span>
#include <vector>

#include "tune/cost_model.h"
#include "tune/evidence.h"

namespace leanwatt::tune {

/// A trial that could be started or trained further, and what that promises.
struct Prospect {
  /// History::next_id() for a new one.
  TrialId trial = 0;
  Config config;
  Point point;
  Price price;
  /// What it takes to get to its last epoch, or as near as the budget allows.
  double cost = 0;
  /// The score expected at its last epoch, on the model's scale.
  double outlook = 0;
  /// Of beating the record by then.
  double chance = 0;
  /// The logarithm of the expected improvement for each joule.
  double worth = 0;
};

/// Weighs what could be trained next, by models of score and cost that it fits when it is made.
class Appraiser {
 public:
  /// The evidence must hold a trial. `steps` is as for GaussianProcess::fit.
  Appraiser(const History& history, const Evidence& evidence, GaussianProcess& process, int steps);

  /// Infinite without a budget.
  [[nodiscard]] double energy_left() const { return energy_left_; }

  /// The evidence's trials that have not failed, the best outlook first.
  [[nodiscard]] std::vector<Prospect> started() const;
  /// Untried configurations, at random and near the first of `started`; the worthiest first.
  /// Their number goes with `effort`.
  [[nodiscard]] std::vector<Prospect> untried(std::span<const Prospect> started, int effort,
                                              Random& random) const;

 private:
  void appraise(std::span<Prospect> prospects) const;
  void propose(Point point, std::vector<Prospect>& prospects) const;
  [[nodiscard]] Point near(Point point, double spread, Random& random) const;

  const History& history_;
  const Evidence& evidence_;
  const GaussianProcess& process_;
  CostModel costs_;
  double record_ = 0;
  double resume_cost_ = 0;
  double energy_left_ = 0;
};

}  // namespace leanwatt::tune

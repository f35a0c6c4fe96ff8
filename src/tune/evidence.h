#pragma once

#include <vector>

#include "tune/gaussian_process.h"
#include "tune/history.h"

namespace leanwatt::tune {

/// What `auto`'s model learns from: a few results of each of a bounded number of trials.
class Evidence {
 public:
  /// Scores on the scale of a GaussianProcess, and after theirs, the sites of running jobs.
  struct Sample {
    std::vector<Site> sites;
    std::vector<double> values;
    /// The value that a trial must beat.
    double record = 0;
  };

  explicit Evidence(const History& history) : history_(history) {}

  /// Call after each change of a trial. Returns the trials that it has pushed out.
  std::vector<TrialId> observe(TrialId trial);

  /// In rising order.
  [[nodiscard]] const std::vector<TrialId>& trials() const { return trials_; }
  [[nodiscard]] Sample sample() const;

  /// The epoch at which a trial is first judged.
  [[nodiscard]] int first_look() const;
  [[nodiscard]] double maturity(int epoch) const;

 private:
  [[nodiscard]] int weight(TrialId trial) const;
  [[nodiscard]] double standing(TrialId trial) const;
  void add_results(TrialId id, Sample& sample) const;

  const History& history_;
  std::vector<TrialId> trials_;
};

}  // namespace leanwatt::tune

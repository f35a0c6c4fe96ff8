#pragma once

#include <Eigen/Core>
#include <span>

#include "tune/gaussian_process.h"

namespace leanwatt::tune {

/// The covariance of scores between sites, and its settings, which it learns.
class Kernel {
 public:
  /// Sites, a row each.
  struct Rows {
    /// Positions around 0, or the number of a choice; and last, the maturity.
    Eigen::ArrayXXf coordinates;
    Eigen::MatrixXf slopes;
    Eigen::MatrixXf bends;
    Eigen::ArrayXf trials;
  };

  /// The terms of the kernel between two sets of rows, before their weights.
  struct Parts {
    Eigen::ArrayXXf radius;
    Eigen::ArrayXXf decay;
    Eigen::ArrayXXf slopes;
    Eigen::ArrayXXf bends;
    Eigen::ArrayXXf luck;

    [[nodiscard]] auto matern() const { return (1 + radius + radius.square() / 3) * decay; }
  };

  Kernel(std::span<const Axis> axes, double epochs);

  [[nodiscard]] Rows embed(std::span<const Site> sites) const;
  [[nodiscard]] Parts parts(const Rows& data, const Rows& rows) const;
  /// Without noise.
  [[nodiscard]] Eigen::MatrixXf covariance(const Rows& data, const Rows& rows,
                                           const Parts& p) const;
  [[nodiscard]] Eigen::ArrayXf noises(const Rows& rows) const;
  /// With noise.
  [[nodiscard]] Eigen::ArrayXf variances(const Rows& rows) const;

  /// Takes one step (Rprop) towards the most probable settings. `sensitivity` is the gradient of
  /// the log likelihood by the covariance of `data`.
  void ascend(const Rows& data, const Parts& p, const Eigen::MatrixXf& sensitivity);

 private:
  [[nodiscard]] float value(Eigen::Index setting) const { return std::exp(settings_[setting]); }
  [[nodiscard]] auto distances(const Rows& data, const Rows& rows, Eigen::Index row,
                               Eigen::Index i) const {
    return (data.coordinates.col(i) - rows.coordinates(row, i)).square().min(caps_[i]);
  }
  /// Differences between trials grow as they mature.
  [[nodiscard]] Eigen::ArrayXf spreads(const Rows& rows) const;
  /// The kernel, but for the spreads and the curve that all trials share.
  [[nodiscard]] Eigen::ArrayXXf differences(const Parts& p) const;
  [[nodiscard]] Eigen::ArrayXf gradient(const Rows& data, const Parts& p,
                                        const Eigen::MatrixXf& sensitivity) const;

  std::span<const Axis> axes_;
  Eigen::Index dimensions_;
  /// Each coordinate's greatest squared distance.
  Eigen::ArrayXf caps_;
  /// The settings' logarithms, their normal priors, and the state of their ascent.
  Eigen::ArrayXf settings_;
  Eigen::ArrayXf prior_mean_;
  Eigen::ArrayXf prior_deviation_;
  Eigen::ArrayXf strides_;
  Eigen::ArrayXf last_gradient_;
};

}  // namespace leanwatt::tune

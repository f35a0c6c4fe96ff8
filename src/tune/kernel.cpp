#include "tune/kernel.h"

#include <algorithm>
#include <cmath>

namespace leanwatt::tune {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

/// The kernel's settings, as logarithms. The length scale of each coordinate follows these.
enum Setting : Index { amplitude, slopes, bends, luck, noise, growth, lengths };

/// The squared distance between two choices of an unordered list. A whole range measures 1.
constexpr float choice_distance = 0.5F;
/// The maturity at which differences between trials have the size that the settings state.
constexpr float pivot = 0.3F;

}  // namespace

Kernel::Kernel(std::span<const Axis> axes, double epochs)
    : axes_(axes),
      dimensions_(std::ssize(axes)),
      caps_(ArrayXf::Ones(dimensions_ + 1)),
      prior_mean_(lengths + dimensions_ + 1),
      prior_deviation_(prior_mean_.size()) {
  const auto prior = [&](Index setting, double median, double deviation) {
    prior_mean_[setting] = std::log(median);
    prior_deviation_[setting] = deviation;
  };
  prior(amplitude, 1.2, 1);
  prior(slopes, 0.15, 1);
  prior(bends, 0.6, 1);
  prior(luck, 0.002, 1.5);
  prior(growth, 2.2, 0.5);
  prior(noise, 0.001, 1.5);
  for (Index i = 0; i < dimensions_; ++i) {
    prior(lengths + i, 0.85 * std::sqrt(dimensions_ / 7.0), 0.7);
    if (!axes_[i].ordered()) caps_[i] = choice_distance;
  }
  // The longer the training, the less its first epoch tells of its last.
  prior(lengths + dimensions_, 5.5 / std::log(1 + epochs), 0.5);
  settings_ = prior_mean_;
  strides_ = 0.2F * prior_deviation_;
  last_gradient_ = ArrayXf::Zero(settings_.size());
}

Kernel::Rows Kernel::embed(std::span<const Site> sites) const {
  const Index count = std::ssize(sites);
  Rows rows{ArrayXXf(count, dimensions_ + 1), MatrixXf::Zero(count, dimensions_),
            MatrixXf::Zero(count, dimensions_), ArrayXf(count)};
  for (Index row = 0; row < count; ++row) {
    for (Index i = 0; i < dimensions_; ++i) {
      const double position = sites[row].point[i];
      float& x = rows.coordinates(row, i);
      if (!axes_[i].ordered()) {
        x = std::isnan(position) ? -1 : std::floor(position * axes_[i].levels());
        continue;
      }
      x = std::isnan(position) ? 0 : position - 0.5;
      rows.slopes(row, i) = x;
      rows.bends(row, i) = 2 * x * x;
    }
    rows.coordinates(row, dimensions_) = sites[row].maturity;
    rows.trials[row] = sites[row].trial % (1 << 24);
  }
  return rows;
}

Kernel::Parts Kernel::parts(const Rows& data, const Rows& rows) const {
  const Index count = rows.trials.size();
  Parts p{.radius = ArrayXXf::Zero(data.trials.size(), count),
          .slopes = data.slopes * rows.slopes.transpose(),
          .bends = data.bends * rows.bends.transpose(),
          .luck = ArrayXXf(data.trials.size(), count)};
  const ArrayXf weights = 5 * (-2 * settings_.tail(dimensions_ + 1)).exp();
  for (Index row = 0; row < count; ++row) {
    for (Index i = 0; i <= dimensions_; ++i) {
      p.radius.col(row) += weights[i] * distances(data, rows, row, i);
      if (caps_[i] < 1) p.slopes.col(row) += (caps_[i] - distances(data, rows, row, i)) / 2;
    }
    p.luck.col(row) = 1 - (data.trials - rows.trials[row]).abs().min(1);
  }
  p.radius = p.radius.sqrt().min(30);
  p.decay = (-p.radius).exp();
  return p;
}

ArrayXf Kernel::spreads(const Rows& rows) const {
  return (settings_[growth] * (rows.coordinates.col(dimensions_) - pivot)).exp();
}

ArrayXXf Kernel::differences(const Parts& p) const {
  return value(amplitude) * p.matern() + value(slopes) * p.slopes + value(bends) * p.bends +
         value(luck) * p.luck;
}

// The curve that all trials share has a wide, fixed prior.
MatrixXf Kernel::covariance(const Rows& data, const Rows& rows, const Parts& p) const {
  ArrayXXf k = differences(p);
  const ArrayXf ours = spreads(data);
  const ArrayXf theirs = spreads(rows);
  for (Index row = 0; row < k.cols(); ++row) {
    k.col(row) = k.col(row) * ours * theirs[row] + 1 +
                 4 * rows.coordinates(row, dimensions_) * data.coordinates.col(dimensions_);
  }
  return k;
}

ArrayXf Kernel::noises(const Rows& rows) const { return value(noise) * spreads(rows).square(); }

ArrayXf Kernel::variances(const Rows& rows) const {
  const float choices = (caps_ < 1).count() * choice_distance / 2;
  const ArrayXf own = value(amplitude) + value(luck) + value(noise) +
                      value(slopes) * (rows.slopes.rowwise().squaredNorm().array() + choices) +
                      value(bends) * rows.bends.rowwise().squaredNorm().array();
  return own * spreads(rows).square() + 1 + 4 * rows.coordinates.col(dimensions_).square();
}

ArrayXf Kernel::gradient(const Rows& data, const Parts& p, const MatrixXf& sensitivity) const {
  const VectorXf spread = spreads(data);
  const ArrayXXf pull = sensitivity.cwiseProduct(spread * spread.transpose());
  ArrayXf g = ArrayXf::Zero(settings_.size());
  g.head(growth) << (pull * p.matern()).sum(), (pull * p.slopes).sum(), (pull * p.bends).sum(),
      (pull * p.luck).sum(), pull.matrix().trace();
  g.head(growth) *= settings_.head(growth).exp();
  const ArrayXf shares =
      (pull * differences(p)).rowwise().sum() + value(noise) * pull.matrix().diagonal().array();
  g[growth] = 2 * (shares * (data.coordinates.col(dimensions_) - pivot)).sum();
  const ArrayXXf stretch = value(amplitude) * 5 / 3 * pull * (1 + p.radius) * p.decay;
  for (Index row = 0; row < pull.cols(); ++row) {
    for (Index i = 0; i <= dimensions_; ++i) {
      g[lengths + i] += (stretch.col(row) * distances(data, data, row, i)).sum();
    }
  }
  g.tail(dimensions_ + 1) *= (-2 * settings_.tail(dimensions_ + 1)).exp();
  return g - (settings_ - prior_mean_) / prior_deviation_.square();
}

void Kernel::ascend(const Rows& data, const Parts& p, const MatrixXf& sensitivity) {
  const ArrayXf g = gradient(data, p, sensitivity);
  for (Index i = 0; i < g.size(); ++i) {
    const float deviation = prior_deviation_[i];
    strides_[i] *= g[i] * last_gradient_[i] < 0 ? 0.5F : 1.3F;
    strides_[i] = std::clamp(strides_[i], 0.06F * deviation, 0.5F * deviation);
    settings_[i] = std::clamp(settings_[i] + std::copysign(strides_[i], g[i]),
                              prior_mean_[i] - 4 * deviation, prior_mean_[i] + 4 * deviation);
  }
  last_gradient_ = g;
}

}  // namespace leanwatt::tune

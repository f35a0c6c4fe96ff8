#include "tune/gaussian_process.h"

#include <Eigen/Cholesky>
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
/// Keeps the factorisation stable in single precision.
constexpr float least_noise = 3e-4F;

/// Sites, a row each.
struct Rows {
  /// Positions around 0, or the number of a choice; and last, the maturity.
  ArrayXXf coordinates;
  MatrixXf slopes;
  MatrixXf bends;
  ArrayXf trials;
};

/// The parts of the kernel between two sets of rows, before their weights.
struct Parts {
  ArrayXXf radius;
  ArrayXXf decay;
  ArrayXXf slopes;
  ArrayXXf bends;
  ArrayXXf luck;

  [[nodiscard]] ArrayXXf matern() const { return (1 + radius + radius.square() / 3) * decay; }
};

}  // namespace

struct GaussianProcess::Model {
  std::span<const Axis> axes;
  Index dimensions = std::ssize(axes);
  /// Each coordinate's greatest squared distance.
  ArrayXf caps = ArrayXf::Ones(dimensions + 1);
  /// Normal priors of the settings, and the state of their ascent (Rprop).
  ArrayXf prior_mean = ArrayXf(lengths + dimensions + 1);
  ArrayXf prior_deviation = prior_mean;
  ArrayXf settings, strides, last_gradient;

  Rows data;
  Eigen::LLT<MatrixXf> factor;
  /// The values, through the inverse of the factor.
  VectorXf whitened;

  Model(std::span<const Axis> space, double epochs) : axes(space) {
    const auto prior = [&](Index setting, double median, double deviation) {
      prior_mean[setting] = std::log(median);
      prior_deviation[setting] = deviation;
    };
    prior(amplitude, 1.2, 1);
    prior(slopes, 0.15, 1);
    prior(bends, 0.6, 1);
    prior(luck, 0.002, 1.5);
    prior(growth, 2.2, 0.5);
    prior(noise, 0.001, 1.5);
    for (Index i = 0; i < dimensions; ++i) {
      prior(lengths + i, 0.85 * std::sqrt(dimensions / 7.0), 0.7);
      if (!axes[i].ordered()) caps[i] = choice_distance;
    }
    // The longer the training, the less its first epoch tells of its last.
    prior(lengths + dimensions, 5.5 / std::log(1 + epochs), 0.5);
    settings = prior_mean;
    strides = 0.2F * prior_deviation;
    last_gradient = ArrayXf::Zero(settings.size());
  }

  [[nodiscard]] float value(Index setting) const { return std::exp(settings[setting]); }

  [[nodiscard]] Rows embed(std::span<const Site> sites) const {
    const Index count = std::ssize(sites);
    Rows rows{ArrayXXf(count, dimensions + 1), MatrixXf::Zero(count, dimensions),
              MatrixXf::Zero(count, dimensions), ArrayXf(count)};
    for (Index row = 0; row < count; ++row) {
      for (Index i = 0; i < dimensions; ++i) {
        const double position = sites[row].point[i];
        float& x = rows.coordinates(row, i);
        if (!axes[i].ordered()) {
          x = std::isnan(position) ? -1 : std::floor(position * axes[i].levels());
          continue;
        }
        x = std::isnan(position) ? 0 : position - 0.5;
        rows.slopes(row, i) = x;
        rows.bends(row, i) = 2 * x * x;
      }
      rows.coordinates(row, dimensions) = sites[row].maturity;
      rows.trials[row] = sites[row].trial % (1 << 24);
    }
    return rows;
  }

  [[nodiscard]] auto distances(const Rows& rows, Index row, Index i) const {
    return (data.coordinates.col(i) - rows.coordinates(row, i)).square().min(caps[i]);
  }

  [[nodiscard]] Parts parts(const Rows& rows) const {
    const Index count = rows.trials.size();
    Parts p{.radius = ArrayXXf::Zero(data.trials.size(), count),
            .slopes = data.slopes * rows.slopes.transpose(),
            .bends = data.bends * rows.bends.transpose(),
            .luck = ArrayXXf(data.trials.size(), count)};
    const ArrayXf weights = 5 * (-2 * settings.tail(dimensions + 1)).exp();
    for (Index row = 0; row < count; ++row) {
      for (Index i = 0; i <= dimensions; ++i) {
        p.radius.col(row) += weights[i] * distances(rows, row, i);
        if (caps[i] < 1) p.slopes.col(row) += (caps[i] - distances(rows, row, i)) / 2;
      }
      p.luck.col(row) = 1 - (data.trials - rows.trials[row]).abs().min(1);
    }
    p.radius = p.radius.sqrt().min(30);
    p.decay = (-p.radius).exp();
    return p;
  }

  /// Differences between trials grow as they mature.
  [[nodiscard]] ArrayXf spreads(const Rows& rows) const {
    return (settings[growth] * (rows.coordinates.col(dimensions) - pivot)).exp();
  }

  /// The kernel, but for the spreads and the common curve.
  [[nodiscard]] ArrayXXf differences(const Parts& p) const {
    return value(amplitude) * p.matern() + value(slopes) * p.slopes + value(bends) * p.bends +
           value(luck) * p.luck;
  }

  /// The curve that all trials share has a wide, fixed prior.
  [[nodiscard]] MatrixXf covariance(const Rows& rows, const Parts& p) const {
    ArrayXXf k = differences(p);
    const ArrayXf ours = spreads(data);
    const ArrayXf theirs = spreads(rows);
    for (Index row = 0; row < k.cols(); ++row) {
      k.col(row) = k.col(row) * ours * theirs[row] + 1 +
                   4 * rows.coordinates(row, dimensions) * data.coordinates.col(dimensions);
    }
    return k;
  }

  [[nodiscard]] ArrayXf variances(const Rows& rows) const {
    const float choices = (caps < 1).count() * choice_distance / 2;
    const ArrayXf own = value(amplitude) + value(luck) + value(noise) +
                        value(slopes) * (rows.slopes.rowwise().squaredNorm().array() + choices) +
                        value(bends) * rows.bends.rowwise().squaredNorm().array();
    return own * spreads(rows).square() + 1 + 4 * rows.coordinates.col(dimensions).square();
  }

  Parts factorise() {
    Parts p = parts(data);
    MatrixXf k = covariance(data, p);
    k.diagonal().array() += value(noise) * spreads(data).square();
    float jitter = least_noise;
    do {
      k.diagonal().array() += jitter;
      jitter *= 10;
    } while (factor.compute(k).info() != Eigen::Success);
    return p;
  }

  /// Of the log posterior of the settings.
  ArrayXf gradient(const VectorXf& values) {
    const Parts p = factorise();
    const MatrixXf inverse = factor.solve(MatrixXf::Identity(values.size(), values.size()));
    const VectorXf weights = inverse * values;
    const VectorXf spread = spreads(data);
    const ArrayXXf pull =
        (weights * weights.transpose() - inverse).cwiseProduct(spread * spread.transpose()) / 2;
    ArrayXf g = ArrayXf::Zero(settings.size());
    g.head(growth) << (pull * p.matern()).sum(), (pull * p.slopes).sum(), (pull * p.bends).sum(),
        (pull * p.luck).sum(), pull.matrix().trace();
    g.head(growth) *= settings.head(growth).exp();
    const ArrayXf shares =
        (pull * differences(p)).rowwise().sum() + value(noise) * pull.matrix().diagonal().array();
    g[growth] = 2 * (shares * (data.coordinates.col(dimensions) - pivot)).sum();
    const ArrayXXf stretch = value(amplitude) * 5 / 3 * pull * (1 + p.radius) * p.decay;
    for (Index row = 0; row < values.size(); ++row) {
      for (Index i = 0; i <= dimensions; ++i) {
        g[lengths + i] += (stretch.col(row) * distances(data, row, i)).sum();
      }
    }
    g.tail(dimensions + 1) *= (-2 * settings.tail(dimensions + 1)).exp();
    return g - (settings - prior_mean) / prior_deviation.square();
  }

  void ascend(const VectorXf& values) {
    const ArrayXf g = gradient(values);
    for (Index i = 0; i < g.size(); ++i) {
      const float deviation = prior_deviation[i];
      strides[i] *= g[i] * last_gradient[i] < 0 ? 0.5F : 1.3F;
      strides[i] = std::clamp(strides[i], 0.06F * deviation, 0.5F * deviation);
      settings[i] = std::clamp(settings[i] + std::copysign(strides[i], g[i]),
                               prior_mean[i] - 4 * deviation, prior_mean[i] + 4 * deviation);
    }
    last_gradient = g;
  }
};

GaussianProcess::GaussianProcess(std::span<const Axis> axes, double epochs)
    : model_(std::make_unique<Model>(axes, epochs)) {}
GaussianProcess::~GaussianProcess() = default;

void GaussianProcess::fit(std::span<const Site> sites, std::span<const double> values, int steps) {
  Model& m = *model_;
  const Index known = std::ssize(values);
  m.data = m.embed(sites.first(known));
  const VectorXf y = Eigen::Map<const Eigen::VectorXd>(values.data(), known).cast<float>();
  for (int step = 0; step < steps; ++step) m.ascend(y);
  if (sites.size() > values.size()) m.data = m.embed(sites);
  m.factorise();
  m.whitened = VectorXf::Zero(std::ssize(sites));
  m.whitened.head(known) = y;
  m.factor.matrixL().solveInPlace(m.whitened);
  m.whitened.tail(m.whitened.size() - known).setZero();
}

std::vector<Belief> GaussianProcess::predict(std::span<const Site> sites) const {
  if (sites.empty()) return {};
  const Model& m = *model_;
  const Rows rows = m.embed(sites);
  MatrixXf explained = m.covariance(rows, m.parts(rows));
  m.factor.matrixL().solveInPlace(explained);
  const ArrayXf variances = m.variances(rows);
  std::vector<Belief> beliefs(sites.size());
  for (Index i = 0; i < explained.cols(); ++i) {
    beliefs[i] = {explained.col(i).dot(m.whitened),
                  std::sqrt(std::max(variances[i] - explained.col(i).squaredNorm(), 1e-5F))};
  }
  return beliefs;
}

}  // namespace leanwatt::tune

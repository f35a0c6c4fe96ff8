#include "tune/gaussian_process.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "tune/kernel.h"

namespace leanwatt::tune {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

/// Keeps the factorisation stable in single precision.
constexpr float least_noise = 3e-4F;

}  // namespace

struct GaussianProcess::Model {
  Kernel kernel;
  Kernel::Rows data;
  Eigen::LLT<MatrixXf> factor;
  /// The values, through the inverse of the factor.
  VectorXf whitened;

  Kernel::Parts factorise() {
    Kernel::Parts parts = kernel.parts(data, data);
    MatrixXf covariance = kernel.covariance(data, data, parts);
    covariance.diagonal().array() += kernel.noises(data);
    float jitter = least_noise;
    do {
      covariance.diagonal().array() += jitter;
      jitter *= 10;
    } while (factor.compute(covariance).info() != Eigen::Success);
    return parts;
  }

  void ascend(const VectorXf& values) {
    const Kernel::Parts parts = factorise();
    const MatrixXf inverse = factor.solve(MatrixXf::Identity(values.size(), values.size()));
    const VectorXf weights = inverse * values;
    kernel.ascend(data, parts, (weights * weights.transpose() - inverse) / 2);
  }
};

GaussianProcess::GaussianProcess(std::span<const Axis> axes, double epochs)
    : model_(std::make_unique<Model>(Kernel(axes, epochs))) {}
GaussianProcess::~GaussianProcess() = default;

void GaussianProcess::fit(std::span<const Site> sites, std::span<const double> values, int steps) {
  Model& m = *model_;
  const Index known = std::ssize(values);
  m.data = m.kernel.embed(sites.first(known));
  const VectorXf y = Eigen::Map<const Eigen::VectorXd>(values.data(), known).cast<float>();
  for (int step = 0; step < steps; ++step) m.ascend(y);
  if (sites.size() > values.size()) m.data = m.kernel.embed(sites);
  m.factorise();
  m.whitened = VectorXf::Zero(std::ssize(sites));
  m.whitened.head(known) = y;
  m.factor.matrixL().solveInPlace(m.whitened);
  m.whitened.tail(m.whitened.size() - known).setZero();
}

std::vector<Belief> GaussianProcess::predict(std::span<const Site> sites) const {
  if (sites.empty()) return {};
  const Model& m = *model_;
  const Kernel::Rows rows = m.kernel.embed(sites);
  MatrixXf explained = m.kernel.covariance(m.data, rows, m.kernel.parts(m.data, rows));
  m.factor.matrixL().solveInPlace(explained);
  const ArrayXf variances = m.kernel.variances(rows);
  std::vector<Belief> beliefs(sites.size());
  for (Index i = 0; i < explained.cols(); ++i) {
    beliefs[i] = {explained.col(i).dot(m.whitened),
                  std::sqrt(std::max(variances[i] - explained.col(i).squaredNorm(), 1e-5F))};
  }
  return beliefs;
}

}  // namespace leanwatt::tune

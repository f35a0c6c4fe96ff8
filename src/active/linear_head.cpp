#include "active/linear_head.h"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "core/random.h"

namespace leanwatt::active {
namespace {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::RowVectorXf;
using Array = Eigen::Array<float, 1, Eigen::Dynamic>;

/// The prior variance of the weights, for features of length 1.
constexpr float term_variance = 2;
constexpr float vector_variance = 1;
constexpr float bias_variance = 1;
constexpr int passes = 8;
/// So that one wrong label in a tiny class cannot outweigh the rest.
constexpr float heaviest = 30;

auto view(std::span<const float> values) { return Row::Map(values.data(), std::ssize(values)); }

void softmax(auto&& values) {
  values = (values - values.maxCoeff()).exp();
  values /= values.sum();
}

/// One example's step of dual coordinate ascent (Shalev-Shwartz and Zhang, 2013): its share of the
/// weights becomes the best that the other examples' shares allow.
class Step {
 public:
  /// Gives the change in `share`. A unit of it moves the example's own logits by `reach`.
  const Array& take(Array& logits, int label, float reach, auto&& share) {
    others_ = logits - reach * share;
    // Newton's method on: logits = others + reach x (truth - probabilities).
    for (int iteration = 0; iteration < 20; ++iteration) {
      softmax(chances_ = logits);
      change_ = others_ - logits - reach * chances_;
      change_[label] += reach;
      change_ /= 1 + reach * chances_;
      const float pull = (chances_ * change_).sum();
      chances_ /= 1 + reach * chances_;
      change_ += chances_ * (reach * pull / chances_.sum());
      const float longest = change_.abs().maxCoeff();
      logits += change_ / std::max(1.F, longest);
      if (longest < 0.01F) break;
    }
    change_ = (logits - others_) / reach - share;
    share += change_;
    return change_;
  }

 private:
  Array others_;
  Array chances_;
  Array change_;
};

/// The examples' embeddings less their mean, which goes into `mean`.
Matrix centred_vectors(std::span<const Features> examples, std::vector<float>& mean) {
  size_t embedded = 0;
  for (const Features& example : examples) {
    if (example.vector.empty()) continue;
    mean.resize(example.vector.size());
    Row::Map(mean.data(), std::ssize(mean)) += (view(example.vector) - view(mean)) / ++embedded;
  }
  Matrix vectors = Matrix::Zero(std::ssize(examples), std::ssize(mean));
  for (Eigen::Index i = 0; i < vectors.rows(); ++i) {
    if (!examples[i].vector.empty()) vectors.row(i) = view(examples[i].vector) - view(mean);
  }
  return vectors;
}

}  // namespace

LinearHead::LinearHead(std::span<const Features> examples, std::span<const int> labels,
                       size_t classes, bool balanced)
    : rows_(Term::ids), biases_(classes), seen_(classes) {
  uint32_t known = 1;
  for (const Features& example : examples) {
    for (const Term& term : example.terms) {
      if (rows_[term.id] == 0) rows_[term.id] = known++;
    }
  }
  std::vector<float> counts(classes);
  for (const int label : labels) seen_[label] = ++counts[label] > 0;
  const Matrix vectors = centred_vectors(examples, mean_);
  const float spread = vectors.squaredNorm() / static_cast<float>(examples.size());
  const float vector_rate = spread > 0 ? vector_variance / spread : 0;
  const float usual = static_cast<float>(labels.size()) / std::ranges::count(seen_, true);

  const Eigen::Index width = std::ssize(biases_);
  term_weights_.resize(known * classes);
  weights_.resize(classes * mean_.size());
  auto term_weights = Matrix::Map(term_weights_.data(), known, width).array();
  auto weights = Matrix::Map(weights_.data(), width, vectors.cols());
  auto biases = Array::Map(biases_.data(), width);
  Matrix shares = Matrix::Zero(vectors.rows(), width);
  std::vector<Eigen::Index> order(examples.size());
  std::ranges::iota(order, 0);
  Random random(0);
  Step step;
  Array logits(width);
  for (int pass = 0; pass < passes; ++pass) {
    random.shuffle(order);
    for (const Eigen::Index i : order) {
      const auto terms = examples[i].terms;
      const float weight = balanced ? std::min(usual / counts[labels[i]], heaviest) : 1;
      logits.matrix().noalias() = vectors.row(i) * weights.transpose();
      logits += biases;
      for (const Term& term : terms) logits += term.weight * term_weights.row(rows_[term.id]);
      const float reach = (terms.empty() ? 0 : term_variance) +
                          vector_rate * vectors.row(i).squaredNorm() + bias_variance;
      const Array& change = step.take(logits, labels[i], weight * reach, shares.row(i).array());
      biases += weight * bias_variance * change;
      for (Eigen::Index k = 0; k < width; ++k) {
        weights.row(k) += weight * vector_rate * change[k] * vectors.row(i);
      }
      for (const Term& term : terms) {
        term_weights.row(rows_[term.id]) += weight * term_variance * term.weight * change;
      }
    }
  }
  biases.matrix() -= view(mean_) * weights.transpose();
}

std::vector<float> LinearHead::probabilities(std::span<const Features> texts) const {
  const Eigen::Index width = std::ssize(biases_);
  const auto weights = Matrix::Map(weights_.data(), width, std::ssize(mean_));
  std::vector<float> all(texts.size() * width);
  for (size_t i = 0; i < texts.size(); ++i) {
    auto row = Array::Map(&all[i * width], width);
    const bool embedded = !texts[i].vector.empty() && !mean_.empty();
    row.matrix().noalias() = view(embedded ? texts[i].vector : mean_) * weights.transpose();
    row += view(biases_).array();
    for (const Term& term : texts[i].terms) {
      row += term.weight * Array::Map(&term_weights_[rows_[term.id] * width], width);
    }
    const float highest = row.maxCoeff();
    for (Eigen::Index k = 0; k < width; ++k) row[k] = seen_[k] ? std::exp(row[k] - highest) : 0;
    row /= row.sum();
  }
  return all;
}

}  // namespace leanwatt::active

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
  const Array& take(auto&& logits, int label, float reach, auto&& share) {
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

/// Rows of term weights are padded to whole blocks, each of which fills a register.
using Block = Eigen::Array4f;
constexpr Eigen::Index padded(size_t classes) {
  return static_cast<Eigen::Index>((classes + 3) / 4 * 4);
}

/// Adds the terms' rows to `logits`, which is padded as they are. The terms' ids are their rows.
void gather(std::span<const Term> terms, std::span<const float> table, Array& logits) {
  for (Eigen::Index first = 0; first < logits.size(); first += 4) {
    Block sum = Block::Map(&logits[first]);
    for (const auto [row, weight] : terms)
      sum += weight * Block::Map(&table[row * logits.size() + first]);
    Block::Map(&logits[first]) = sum;
  }
}

/// The reverse: adds `change` to the terms' rows.
void scatter(std::span<const Term> terms, float rate, const Array& change, std::span<float> table) {
  for (Eigen::Index first = 0; first < change.size(); first += 4) {
    const Block part = Block::Map(&change[first]);
    for (const auto [row, weight] : terms)
      Block::Map(&table[row * change.size() + first]) += rate * weight * part;
  }
}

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
  std::vector<std::vector<Term>> all_terms;
  all_terms.reserve(examples.size());
  for (const Features& example : examples) {
    for (Term& term : all_terms.emplace_back(std::from_range, example.terms)) {
      if (rows_[term.id] == 0) rows_[term.id] = known++;
      term.id = rows_[term.id];
    }
  }
  std::vector<float> counts(classes);
  for (const int label : labels) seen_[label] = ++counts[label] > 0;
  const Matrix vectors = centred_vectors(examples, mean_);
  const float spread = vectors.squaredNorm() / static_cast<float>(examples.size());
  const float vector_rate = spread > 0 ? vector_variance / spread : 0;
  const float usual = static_cast<float>(labels.size()) / std::ranges::count(seen_, true);

  const Eigen::Index width = std::ssize(biases_);
  term_weights_.resize(known * padded(classes));
  weights_.resize(classes * mean_.size());
  auto weights = Matrix::Map(weights_.data(), width, vectors.cols());
  auto biases = Array::Map(biases_.data(), width);
  Matrix shares = Matrix::Zero(vectors.rows(), width);
  std::vector<Eigen::Index> order(examples.size());
  std::ranges::iota(order, 0);
  Random random(0);
  Step step;
  Array wide = Array::Zero(padded(classes));
  auto logits = wide.head(width);
  for (int pass = 0; pass < passes; ++pass) {
    random.shuffle(order);
    for (const Eigen::Index i : order) {
      const std::vector<Term>& terms = all_terms[i];
      const float weight = balanced ? std::min(usual / counts[labels[i]], heaviest) : 1;
      logits.matrix().noalias() = vectors.row(i) * weights.transpose();
      logits += biases;
      gather(terms, term_weights_, wide);
      const float reach = (terms.empty() ? 0 : term_variance) +
                          vector_rate * vectors.row(i).squaredNorm() + bias_variance;
      const Array& change = step.take(logits, labels[i], weight * reach, shares.row(i).array());
      biases += weight * bias_variance * change;
      for (Eigen::Index k = 0; k < width; ++k) {
        weights.row(k) += weight * vector_rate * change[k] * vectors.row(i);
      }
      logits = change;
      scatter(terms, weight * term_variance, wide, term_weights_);
    }
  }
  biases.matrix() -= view(mean_) * weights.transpose();
}

std::vector<float> LinearHead::probabilities(std::span<const Features> texts) const {
  const Eigen::Index width = std::ssize(biases_);
  const auto weights = Matrix::Map(weights_.data(), width, std::ssize(mean_));
  std::vector<float> all(texts.size() * width);
  Array wide = Array::Zero(padded(classes()));
  auto logits = wide.head(width);
  std::vector<Term> terms;
  for (size_t i = 0; i < texts.size(); ++i) {
    const bool embedded = !texts[i].vector.empty() && !mean_.empty();
    logits.matrix().noalias() = view(embedded ? texts[i].vector : mean_) * weights.transpose();
    logits += view(biases_).array();
    terms.assign_range(texts[i].terms);
    for (Term& term : terms) term.id = rows_[term.id];
    gather(terms, term_weights_, wide);
    const float highest = logits.maxCoeff();
    auto row = Array::Map(&all[i * width], width);
    for (Eigen::Index k = 0; k < width; ++k) row[k] = seen_[k] ? std::exp(logits[k] - highest) : 0;
    row /= row.sum();
  }
  return all;
}

}  // namespace leanwatt::active

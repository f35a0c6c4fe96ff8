#include "active/similarity.h"

#include <Eigen/Core>
#include <algorithm>
#include <utility>

namespace leanwatt::active {
namespace {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Items = std::span<const size_t>;

Matrix vectors_of(Pool& pool, Items items) {
  Matrix vectors(items.size(), pool.dimensions());
  for (Eigen::Index row = 0; const size_t item : items) {
    std::ranges::copy(pool.features(item).vector, vectors.row(row++).begin());
  }
  return vectors;
}

/// Embeddings share a direction, which would make all of them look alike.
void compare_vectors(Pool& pool, Items rows, Items columns, Eigen::Map<Matrix> result) {
  Matrix left = vectors_of(pool, rows);
  Matrix right = vectors_of(pool, columns);
  const Eigen::RowVectorXf mean = right.colwise().mean();
  for (Matrix* side : {&left, &right}) {
    for (auto row : side->rowwise()) (row -= mean).normalize();
  }
  result.noalias() = left * right.transpose();
}

void compare_terms(Pool& pool, Items rows, Items columns, Eigen::Map<Matrix> result) {
  struct Posting {
    uint32_t id;
    uint32_t column;
    float weight;
  };
  std::vector<Posting> postings;
  for (uint32_t column = 0; column < columns.size(); ++column) {
    const std::span<const Term> terms = pool.features(columns[column]).terms;
    // Common terms say little and take most of the time, the more so in long texts.
    const double commonest = 15 / std::max(static_cast<double>(terms.size()), 75.);
    for (const auto [id, weight] : terms) {
      if (pool.ngrams().share(id) <= commonest) postings.push_back({id, column, weight});
    }
  }
  // Each term's postings are chained, from its last to its first.
  std::vector<int> last(Term::ids, -1);
  std::vector<int> before(postings.size());
  for (int i = 0; i < std::ssize(postings); ++i) before[i] = std::exchange(last[postings[i].id], i);
  for (Eigen::Index row = 0; row < result.rows(); ++row) {
    for (const auto [id, weight] : pool.features(rows[row]).terms) {
      for (int i = last[id]; i >= 0; i = before[i]) {
        result(row, postings[i].column) += weight * postings[i].weight;
      }
    }
  }
}

}  // namespace

Similarity::Similarity(Pool& pool, Items rows, Items columns)
    : width_(columns.size()), values_(rows.size() * width_) {
  if (values_.empty()) return;
  const auto is_embedded = [&](size_t item) { return !pool.features(item).vector.empty(); };
  const bool embedded =
      std::ranges::all_of(rows, is_embedded) && std::ranges::all_of(columns, is_embedded);
  (embedded ? compare_vectors : compare_terms)(
      pool, rows, columns, Matrix::Map(values_.data(), std::ssize(rows), std::ssize(columns)));
  for (float& value : values_) value = std::clamp(value, 0.F, 1.F);
}

}  // namespace leanwatt::active

#pragma once

#include "jobs/modelling/shelf.h"
#include "jobs/simulating/bench.h"
#include "models/encoder/encoder.h"

namespace leanwatt::jobs {

/// The embeddings of a split's texts. Each is made once and kept on disk with what it cost, so that
/// every course that uses it can be charged.
class Embeddings {
 public:
  explicit Embeddings(const Bench& bench);

  /// Gives the items their embeddings in `pool`. Their cost is that of making them, whenever it
  /// was.
  Cost embed(std::span<const size_t> items, active::Pool& pool);
  /// Those of Bench::test_sample(), in rows.
  std::vector<float> of_test_sample();
  /// What it cost to load the encoder.
  [[nodiscard]] const Cost& loading() const { return loading_; }

 private:
  /// Copies the item's vector, and gives its cost.
  Cost take(size_t item, std::span<float> vector) const;
  /// Test rows are numbered on from the pool's last item.
  void make(std::span<const size_t> items);

  const Bench& bench_;
  std::unique_ptr<models::Embedder> embedder_;
  Cost loading_;
  /// By item: its Cost, and then its vector.
  Shelf shelf_;
};

}  // namespace leanwatt::jobs

#pragma once

#include "active/proxy.h"
#include "jobs/labelling/project.h"
#include "jobs/modelling/shelf.h"
#include "models/encoder/encoder.h"

namespace leanwatt::jobs::labelling {

/// The texts as the quick model sees them: their words, and embeddings for those that have been
/// given one. Its pool leaves out the audit's texts, so that they cannot be chosen. Use from one
/// thread at a time.
class Workbench {
 public:
  /// `project` must outlive it.
  explicit Workbench(const Project& project);

  [[nodiscard]] const Corpus& corpus() const { return *corpus_; }
  [[nodiscard]] active::Pool& pool() { return pool_; }
  /// A text's item in the pool, to which it is added if need be.
  size_t item(size_t text);
  [[nodiscard]] bool has_item(size_t text) const { return items_.contains(text); }
  [[nodiscard]] size_t text(size_t item) const { return texts_[item]; }

  /// What it embeds is kept in the ledger's folder, for every later run with that encoder.
  void use(std::unique_ptr<models::Embedder> embedder);
  [[nodiscard]] bool embeds() const { return embedder_ != nullptr; }
  /// Embeds the first few of `texts` that need it, in a fraction of a second. False if none does.
  bool embed_some(std::span<const size_t> texts);

  /// The class of each of `texts`, by a model that learns from `training` alone. All must have been
  /// embedded, if any has.
  std::vector<int> predict(std::span<const active::Example> training,
                           std::span<const size_t> texts);

 private:
  void give(size_t text, std::span<const float> vector);

  const Corpus* corpus_;
  std::filesystem::path cache_;
  /// By item.
  std::vector<size_t> texts_;
  /// By text.
  std::unordered_map<size_t, size_t> items_;
  std::unordered_map<size_t, std::vector<float>> vectors_;
  active::Pool pool_;
  std::unique_ptr<models::Embedder> embedder_;
  std::optional<Shelf> shelf_;
};

}  // namespace leanwatt::jobs::labelling

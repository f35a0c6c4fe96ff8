#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/classifier.h"

// Transformer encoders: BERT (MiniLM is one), DistilBERT, RoBERTa and XLM-RoBERTa. Each call takes
// a folder or a Hugging Face name, and throws UsageError for a model that it cannot use. Use each
// object from one thread at a time.

namespace leanwatt::models {

/// Fine-tunes a pretrained encoder. The recipe may set epochs, batch_size, lr, optimizer, dropout,
/// l2 (AdamW's weight decay) and max_length. What it saves loads in transformers.
std::unique_ptr<Trainer> start_encoder(const std::string& name_or_folder, const Task& task,
                                       const Recipe& recipe);

/// A classifier that leanwatt or transformers trained.
std::unique_ptr<Predictor> load_encoder(const std::filesystem::path& name_or_folder,
                                        const PredictOptions& options);

/// Turns texts into vectors, as sentence-transformers does with the same model. A model without
/// its settings gives the mean of its tokens.
class Embedder {
 public:
  virtual ~Embedder() = default;
  [[nodiscard]] virtual size_t dimensions() const = 0;
  /// One row of dimensions() a text, in the texts' order.
  virtual std::vector<float> embed(std::span<const std::string> texts) = 0;
};

std::unique_ptr<Embedder> load_embedder(const std::string& name_or_folder,
                                        const PredictOptions& options);

}  // namespace leanwatt::models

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

/// logits = weights x features + biases, with a row of weights a class.
struct LinearMap {
  std::vector<float> weights;
  std::vector<float> biases;
};

/// Fits the task's labels, given a row of `width` features for each of its examples.
using FitLinear = std::function<LinearMap(std::span<const float> features, size_t width)>;

class EncoderTrainer : public Trainer {
 public:
  /// Before the first epoch: fits the head to what the pretrained layers make of the examples, so
  /// that fine-tuning starts from a working classifier (Kumar et al., 2022).
  virtual void fit_head(const FitLinear& fit) = 0;
  /// As predict(), but never in int8.
  virtual std::vector<float> predict_in_full_precision(const data::Examples& examples) = 0;
};

/// Fine-tunes a pretrained encoder. The recipe may set epochs, batch_size, lr, optimizer, dropout,
/// l2 (AdamW's weight decay) and max_length. What it saves loads in transformers.
std::unique_ptr<EncoderTrainer> start_encoder(const std::string& name_or_folder, const Task& task,
                                              const Recipe& recipe);

/// The learning rate that start_encoder() would use.
double encoder_rate(const std::string& name_or_folder, const Recipe& recipe);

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

#pragma once

#include "models/common/network.h"
#include "models/encoder/encoder.h"
#include "models/encoder/inference.h"

namespace leanwatt::models::encoder {

/// A classifier in training, with its training texts as tokens.
///
/// Most of a large vocabulary is in no training text and never changes. So the word vectors that
/// learn are a small table of their own, and the rest stay in the model's file.
class TunedModel {
 public:
  /// The head is new, unless the model is a classifier of the same classes. Throws UsageError.
  TunedModel(const ModelFiles& files, const Task& task, const Recipe& recipe);

  [[nodiscard]] c10::Device device() const { return encoder_.device; }
  [[nodiscard]] std::span<const Tokens> texts() const { return texts_; }
  /// All that learns. Each has its gradient in grad().
  [[nodiscard]] const Weights& weights() const { return weights_; }
  /// The token of each row of the word vectors. They do not depend on the recipe.
  [[nodiscard]] at::Tensor word_ids() const { return indices(word_ids_, device()); }

  /// Adds to the gradients those of `loss(logits)`, for some of the texts.
  void add_gradients(const Batch& some, const Dropout& dropout,
                     c10::function_ref<at::Tensor(const at::Tensor&)> loss);

  /// See EncoderTrainer.
  void fit_head(std::span<const std::string> texts, const FitLinear& fit);

  /// The fastest precision is int8 on the CPU, as for the saved model.
  std::vector<float> predict(const data::Examples& examples, Encoder::Precision precision);
  /// As transformers saves a classifier and its tokenizer.
  void save(const std::filesystem::path& folder, const std::vector<std::string>& classes);

 private:
  /// Copies the word vectors into the whole vocabulary's.
  void publish_words();
  /// The model as it stands, for reading texts.
  Encoder reader(Encoder::Precision precision);

  Encoder encoder_;
  Head head_;
  std::vector<Tokens> texts_;
  std::vector<int64_t> word_ids_;
  Weights weights_;
};

}  // namespace leanwatt::models::encoder

#include "models/bilstm/bilstm.h"

#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "models/bilstm/engine.h"
#include "models/bilstm/words.h"
#include "models/common/device.h"
#include "models/common/network_trainer.h"
#include "models/common/parallel.h"
#include "models/common/recipe.h"
#include "models/weights/tensors.h"

namespace leanwatt::models {
namespace {

using namespace bilstm;

constexpr std::string_view model_name = "bilstm";
constexpr std::string_view vocabulary_file = "vocab.txt";
const std::string embedding = "embedding.weight";
/// What training keeps of a word for the backward pass, on the CPU.
constexpr size_t bytes_a_word = 2 * (gate_size + 2 * hidden_size) * sizeof(float);

Weights first_weights(int64_t words, int64_t classes, Random& random) {
  Weights weights;
  add_classifier(weights, 2 * hidden_size, classes, random);
  const double bound = 1 / std::sqrt(hidden_size);
  for (const Names& names : directions) {
    weights[names.input_weight] = random_uniform({gate_size, embedding_size}, bound, random);
    weights[names.hidden_weight] = random_uniform({gate_size, hidden_size}, bound, random);
    weights[names.input_bias] = random_uniform({gate_size}, bound, random);
    weights[names.hidden_bias] = random_uniform({gate_size}, bound, random);
  }
  // Small, so that a rare word's vector is mostly what was learnt. Unknown words start as nothing.
  weights[embedding] = random_uniform({words, embedding_size}, 0.1, random);
  weights[embedding][0].zero_();
  return weights;
}

class BiLstm final : public Network {
 public:
  BiLstm(Vocabulary vocabulary, int max_length, int64_t classes, uint64_t seed, c10::Device device)
      : Network([&] {
          Random random(seed, stream_of_weights);
          return moved_to(device, first_weights(vocabulary.size(), classes, random));
        }()),
        vocabulary_(std::move(vocabulary)),
        max_length_(max_length),
        engine_(has_kernels(device) ? cpu_engine(weights()) : aten_engine(weights())) {}

  at::Tensor features(const data::Examples& examples, const Batch& batch, bool training) override {
    std::vector<std::vector<int32_t>> texts(batch.size());
    for_ranges(std::ssize(batch), 16L * max_length_, [&](int64_t first, int64_t end) {
      Splitter splitter;
      for (int64_t i = first; i < end; ++i) {
        texts[i] = vocabulary_.encode(examples.texts[batch[i]], max_length_, splitter);
      }
    });
    batch_.emplace(texts, vocabulary_.size());
    const at::Tensor& table = weights().at(embedding);
    words_ = at::tensor(batch_->words).to(table.device());
    vectors_ = table.index_select(0, words_);
    return engine_->forward(*batch_, vectors_, training);
  }

  void backward(const at::Tensor& slopes, const GradientSink& sink) override {
    // Every row takes the step. If only this batch's did, a rare word would lose what momentum adds
    // in later steps, which is nine tenths of its move.
    if (!table_slopes_.defined()) table_slopes_ = at::zeros_like(weights().at(embedding));
    table_slopes_.index_copy_(0, words_, engine_->backward(slopes, sink));
    sink({.name = embedding, .slopes = table_slopes_, .penalised = false});
    table_slopes_.index_fill_(0, words_, 0);
  }

  void check(const data::Examples& examples) const override {
    check_input(examples, Input::texts, model_name);
  }

  size_t prediction_batch() const override { return std::clamp(16'384 / max_length_, 1, 256); }

  void describe(Json& config, const std::filesystem::path& folder) const override {
    config["model_type"] = model_name;
    config["max_length"] = max_length_;
    vocabulary_.save(folder / vocabulary_file);
  }

  /// Of another vocabulary size, the words that both have are the first rows.
  void restore(const std::string& name, const Safetensors& checkpoint) override {
    const std::vector<int64_t>& shape = checkpoint.at(name).shape;
    if (name != embedding || shape.empty()) return Network::restore(name, checkpoint);
    const at::Tensor saved = read_tensor(checkpoint, name, {shape[0], embedding_size});
    const int64_t shared = std::min(shape[0], vocabulary_.size());
    weights().at(name).narrow(0, 0, shared).copy_(saved.narrow(0, 0, shared));
  }

 private:
  Vocabulary vocabulary_;
  int max_length_;
  std::unique_ptr<Engine> engine_;
  /// The last batch, its distinct words and their vectors.
  std::optional<Packed> batch_;
  at::Tensor words_, vectors_;
  /// All zeros between steps.
  at::Tensor table_slopes_;
};

double usual_lr(const Recipe& given) { return given.optimizer == OptimizerKind::sgd ? 1 : 0.01; }

Recipe completed(const Recipe& given, size_t examples) {
  Recipe recipe = complete_recipe(given,
                                  {.epochs = 2,
                                   .batch_size = 32,
                                   .lr = usual_lr(given),
                                   .optimizer = OptimizerKind::adam,
                                   .dropout = 0.3,
                                   .l1 = 0,
                                   .l2 = 0,
                                   .vocabulary_size = 20'000,
                                   .max_length = 256},
                                  model_name);
  if (!given.epochs) recipe.epochs = default_epochs(examples, *recipe.batch_size, 2, 200, 30);
  return recipe;
}

/// About how many words a batch has, at five bytes a word.
size_t words_a_batch(const std::vector<std::string>& texts, const Recipe& recipe) {
  size_t words = 0;
  for (const std::string& text : texts) {
    words += std::min<size_t>(text.size() / 5, *recipe.max_length);
  }
  return words / texts.size() * std::min<size_t>(*recipe.batch_size, texts.size());
}

}  // namespace

std::unique_ptr<Trainer> start_bilstm(const Task& task, const Recipe& given) {
  check_task(task, Input::texts, model_name);
  const std::vector<std::string>& texts = task.examples->texts;
  const Recipe recipe = completed(given, texts.size());
  const c10::Device device = open_device(recipe.device);
  check_memory(device, words_a_batch(texts, recipe) * bytes_a_word,
               "a smaller --batch-size or --max-length");
  return make_trainer(
      std::make_unique<BiLstm>(Vocabulary::count(texts, *recipe.vocabulary_size),
                               *recipe.max_length, std::ssize(task.classes), recipe.seed, device),
      task, recipe);
}

std::unique_ptr<Predictor> load_bilstm(const std::filesystem::path& folder,
                                       const PredictOptions& options) {
  const c10::Device device = open_device(options.device);
  return load_predictor(folder, [&](const Json& config, int64_t classes) {
    const int max_length = config.at("max_length");
    if (max_length < 1) {
      throw UsageError("{} has a \"max_length\" of {}, but it must be 1 or more.",
                       (folder / "config.json").string(), max_length);
    }
    Vocabulary words = Vocabulary::load(folder / vocabulary_file);
    const Safetensors saved(folder / "model.safetensors");
    const std::vector<int64_t>& shape = saved.at(embedding).shape;
    if (!shape.empty() && shape[0] != words.size()) {
      throw UsageError("{} has {} words, but the model has {}. Restore it, or train again.",
                       (folder / vocabulary_file).string(), words.size(), shape[0]);
    }
    return std::make_unique<BiLstm>(std::move(words), max_length, classes, 0, device);
  });
}

}  // namespace leanwatt::models

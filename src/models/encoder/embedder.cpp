#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>

#include <cmath>

#include "models/encoder/encoder.h"
#include "models/encoder/inference.h"
#include "models/encoder/sentence_settings.h"
#include "models/tokenizer/unicode.h"
#include "models/weights/tensors.h"

namespace leanwatt::models {
namespace {

using namespace encoder;

at::Tensor pooled(Pooling pooling, const at::Tensor& tokens) {
  if (pooling == Pooling::cls) return tokens[0];
  if (pooling == Pooling::lasttoken) return tokens[-1];
  if (pooling == Pooling::max) return tokens.amax(0);
  if (pooling == Pooling::mean) return tokens.mean(0);
  return tokens.sum(0).div_(std::sqrt(tokens.size(0)));
}

class SentenceEmbedder final : public Embedder {
 public:
  SentenceEmbedder(const ModelFiles& files, const PredictOptions& options)
      : encoder_(files, options.device, precision_of(options)),
        settings_(files),
        width_(encoder_.model->config().width * std::ssize(settings_.poolings)) {
    if (settings_.max_length) {
      encoder_.max_length =
          std::min(*settings_.max_length, encoder_.model->config().longest_text());
    }
    for (const auto& dense : settings_.dense) {
      const Safetensors file(dense.weights);
      Module& linear = dense_.emplace_back();
      linear.weight = read_tensor(file, "linear.weight", {dense.width, width_}).to(at::kFloat);
      if (dense.bias) linear.bias = read_tensor(file, "linear.bias", {dense.width}).to(at::kFloat);
      width_ = dense.width;
    }
  }

  [[nodiscard]] size_t dimensions() const override { return width_; }

  std::vector<float> embed(std::span<const std::string> texts) override {
    std::vector<std::string> prepared;
    prepared.reserve(texts.size());
    for (const std::string& text : texts) {
      using namespace tokenizer;
      const std::string valid = valid_utf8(text);
      const std::string_view inner = without_trailing_space(without_leading_space(valid));
      prepared.push_back(settings_.lowercase ? lowercase(inner) : std::string(inner));
    }
    const bool first_only = settings_.poolings == std::vector{Pooling::cls};
    return encoder_.read(
        prepared, first_only, width_, [&](const at::Tensor& read, const Pass& pass) {
          return finished(first_only ? read.cpu() : pooled_texts(read.cpu(), pass));
        });
  }

 private:
  [[nodiscard]] at::Tensor pooled_texts(const at::Tensor& tokens, const Pass& pass) const {
    std::vector<at::Tensor> parts;
    for (int64_t text = 0; text < pass.texts(); ++text) {
      const at::Tensor own = tokens.slice(0, pass.starts[text], pass.starts[text + 1]);
      for (const Pooling pooling : settings_.poolings) parts.push_back(pooled(pooling, own));
    }
    return at::cat(parts).view({pass.texts(), -1});
  }

  [[nodiscard]] at::Tensor finished(at::Tensor rows) const {
    for (size_t i = 0; i < dense_.size(); ++i) {
      rows = at::linear(rows, dense_[i].weight, dense_[i].bias);
      if (settings_.dense[i].tanh) rows.tanh_();
    }
    return settings_.normalize ? rows.div(rows.norm(2, 1, true).clamp_min(1e-12)) : rows;
  }

  Encoder encoder_;
  SentenceSettings settings_;
  int64_t width_;
  std::vector<Module> dense_;
};

}  // namespace

std::unique_ptr<Embedder> load_embedder(const std::string& name_or_folder,
                                        const PredictOptions& options) {
  return std::make_unique<SentenceEmbedder>(ModelFiles(name_or_folder), options);
}

}  // namespace leanwatt::models

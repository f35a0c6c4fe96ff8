#include "models/encoder/tuned_model.h"

#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <numbers>
#include <ranges>

#include "models/weights/tensors.h"

namespace leanwatt::models::encoder {
namespace {

constexpr auto words_name = "words";

/// The tokens that occur in these texts, in rising order.
std::vector<int64_t> distinct_ids(const std::vector<Tokens>& texts, int64_t vocabulary) {
  std::vector<bool> seen(vocabulary);
  for (const int32_t id : texts | std::views::join) seen[id] = true;
  std::vector<int64_t> ids;
  for (int64_t id = 0; id < vocabulary; ++id) {
    if (seen[id]) ids.push_back(id);
  }
  return ids;
}

/// Where each of `ids` is in the sorted `table`.
at::Tensor places(std::vector<int64_t> ids, const std::vector<int64_t>& table, c10::Device device) {
  for (int64_t& id : ids) id = std::ranges::lower_bound(table, id) - table.begin();
  return indices(ids, device);
}

Head starting_head(const Encoder& encoder, const std::vector<std::string>& classes, uint64_t seed) {
  const Pretrained& model = *encoder.model;
  const Config& config = model.config();
  if (std::ranges::is_permutation(classes, config.classes)) {
    std::vector<int64_t> rows;
    rows.reserve(classes.size());
    for (const auto& name : classes) {
      rows.push_back(std::ranges::find(config.classes, name) - config.classes.begin());
    }
    Head head = encoder.stored_head();
    for (at::Tensor* tensor : {&head.output.weight, &head.output.bias}) {
      *tensor = tensor->index_select(0, indices(rows, encoder.device));
    }
    return head;
  }
  const auto options = at::TensorOptions(encoder.device).dtype(at::kFloat);
  Random random(seed, stream_of_weights);
  const auto fresh = [&](std::string_view name, int64_t outputs, double deviation) -> Module {
    const at::Tensor weight =
        random_uniform({outputs, config.width}, deviation * std::numbers::sqrt3, random);
    return {std::string(name), weight.to(options), at::zeros({outputs}, options)};
  };
  const Family& family = *config.family;
  const double usual = 0.02;  // as in transformers
  if (model.has(family.head_hidden)) {
    const Module hidden = model.module(family.head_hidden, {config.width, config.width}, options);
    const bool was_trained = hidden.bias.any().item<bool>();
    if (was_trained) return {hidden, fresh(family.head_output, std::ssize(classes), usual)};
  }
  // Sentence encoders such as MiniLM never trained their pooler. From weights of the usual size,
  // their logits take more steps to grow than a small data set has.
  const bool bold = family.kind == Family::Kind::bert;
  const double even = 1 / std::sqrt(config.width);
  return {fresh(family.head_hidden, config.width, bold ? 2 * even : usual),
          fresh(family.head_output, std::ssize(classes), bold ? even : usual)};
}

}  // namespace

TunedModel::TunedModel(const ModelFiles& files, const Task& task, const Recipe& recipe)
    : encoder_(files, recipe.device, Encoder::Precision::full),
      head_(starting_head(encoder_, task.classes, recipe.seed)) {
  const Config& config = encoder_.model->config();
  const Tokenizer& tokenizer = encoder_.model->tokenizer();
  encoder_.max_length = *recipe.max_length;
  texts_ = encode_all(tokenizer, task.examples->texts, config.longest_text());
  word_ids_ = distinct_ids(texts_, config.vocabulary);
  for (Tokens& text : texts_) text = tokenizer.shortened(std::move(text), encoder_.max_length);

  const auto add = [&](const Module& module) {
    if (module.weight.defined()) weights_[module.name + ".weight"] = module.weight.requires_grad_();
    if (module.bias.defined()) weights_[module.name + ".bias"] = module.bias.requires_grad_();
  };
  const auto& [positions, types, norm] = encoder_.embeddings;
  weights_[words_name] = encoder_.words.weight.index_select(0, word_ids());
  std::ranges::for_each(std::array{positions, types, norm, head_.hidden, head_.output}, add);
  std::ranges::for_each(encoder_.layers | std::views::join, add);
}

void TunedModel::add_gradients(const Batch& some, const Dropout& dropout,
                               c10::function_ref<at::Tensor(const at::Tensor&)> loss) {
  const Config& config = encoder_.model->config();
  Pass pass(config, texts_, some);
  pass.dropout = dropout;
  // Autograd would make a gradient of the whole table's size for each pass.
  const at::Tensor& table = weights_.at(words_name);
  const at::Tensor rows = places(pass.ids, word_ids_, device());
  const at::Tensor vectors = table.index_select(0, rows).requires_grad_();
  const at::Tensor tokens = embed(config, encoder_.embeddings, vectors, pass);
  loss(logits(config, head_, encoder_.stack->forward(tokens, pass), dropout.rate)).backward();
  encoder_.stack->backward();
  if (!table.grad().defined()) table.mutable_grad() = table.new_zeros(table.sizes());
  table.grad().index_add_(0, rows, vectors.grad());
}

Encoder TunedModel::reader(Encoder::Precision precision) {
  publish_words();
  Encoder copy = encoder_;
  if (precision == Encoder::Precision::fastest && has_kernels(device())) {
    copy.round_layers([&](int64_t index) { return copy.layers[index]; });
  }
  return copy;
}

void TunedModel::fit_head(std::span<const std::string> texts, const FitLinear& fit) {
  const c10::NoGradGuard unseen;
  const Config& config = encoder_.model->config();
  const at::Tensor firsts =
      at::tensor(reader(Encoder::Precision::fastest)
                     .read(texts, true, config.width,
                           [](const at::Tensor& read, const Pass& /*pass*/) { return read; }))
          .view({-1, config.width});
  // The hidden layer only moves the features to where its activation is nearly linear.
  const at::Tensor mean = firsts.mean(0);
  const double scale = 0.4 / std::max(firsts.sub(mean).square().mean().sqrt().item<double>(), 1e-3);
  const bool is_relu = config.family->kind == Family::Kind::distilbert;
  const at::Tensor bias = mean.mul(-scale).add(is_relu ? 1 : 0);
  head_.hidden.weight.zero_().fill_diagonal_(scale);
  head_.hidden.bias.copy_(bias);
  const at::Tensor hidden = firsts.mul(scale).add(bias);
  const at::Tensor features = is_relu ? hidden.relu() : hidden.tanh();
  const LinearMap output =
      fit({features.const_data_ptr<float>(), static_cast<size_t>(features.numel())}, config.width);
  head_.output.weight.copy_(at::tensor(output.weights).view({-1, config.width}));
  head_.output.bias.copy_(at::tensor(output.biases));
}

std::vector<float> TunedModel::predict(const data::Examples& examples,
                                       Encoder::Precision precision) {
  return reader(precision).classify(head_, examples);
}

void TunedModel::save(const std::filesystem::path& folder,
                      const std::vector<std::string>& classes) {
  publish_words();
  Weights all = weights_;
  all.erase(words_name);
  all[encoder_.words.name + ".weight"] = encoder_.words.weight;
  write_tensors(folder / "model.safetensors", std::move(all));
  encoder_.model->tokenizer().save(folder, encoder_.max_length);
  encoder_.model->config().save(folder, classes);
}

void TunedModel::publish_words() {
  encoder_.words.weight.index_copy_(0, word_ids(), weights_.at(words_name));
}

}  // namespace leanwatt::models::encoder

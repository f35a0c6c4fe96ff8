#include "models/encoder/inference.h"

#include <c10/core/GradMode.h>

#include <atomic>
#include <numeric>

#include "core/error.h"
#include "models/common/device.h"
#include "models/common/network.h"
#include "models/common/parallel.h"
#include "models/common/recipe.h"
#include "models/encoder/encoder.h"

namespace leanwatt::models {
namespace encoder {
namespace {

/// The texts that are held as tokens at a time.
constexpr size_t texts_at_once = 4096;

/// A thread with a pass of its own waits for no other, and keeps that pass in its own cache. A lone
/// pass is shared among the threads by the kernels.
void for_passes(const std::vector<Batch>& passes, c10::Device device,
                c10::function_ref<void(const Batch&)> body) {
  const bool apart = device.is_cpu() && 2 * std::ssize(passes) > thread_count();
  std::atomic<size_t> next = 0;
  for_ranges(apart ? thread_count() : 1, INT32_MAX, [&](int64_t /*first*/, int64_t /*end*/) {
    const c10::NoGradGuard inference;
    for (size_t index = next++; index < passes.size(); index = next++) body(passes[index]);
  });
}

at::Tensor embedded(const Encoder& encoder, const Pass& pass) {
  const at::Tensor& table = encoder.words.weight;
  return embed(encoder.model->config(), encoder.embeddings,
               table.defined() ? table.index_select(0, indices(pass.ids, encoder.device))
                               : encoder.model->word_vectors(pass.ids),
               pass);
}

class Classifier final : public Predictor {
 public:
  Classifier(const ModelFiles& files, const PredictOptions& options)
      : encoder_(files, options.device, precision_of(options)), head_(encoder_.stored_head()) {}

  [[nodiscard]] const std::vector<std::string>& classes() const override {
    return encoder_.model->config().classes;
  }

  std::vector<float> predict(const data::Examples& examples) override {
    return encoder_.classify(head_, examples);
  }

 private:
  Encoder encoder_;
  Head head_;
};

}  // namespace

Encoder::Encoder(const ModelFiles& files, Device wanted, Precision precision)
    : device(open_device(wanted)),
      model(std::make_shared<Pretrained>(files)),
      max_length(std::min(model->config().longest_text(), model->tokenizer().model_max_length())) {
  const bool fastest = precision == Precision::fastest;
  const auto options =
      at::TensorOptions(device).dtype(fastest && !device.is_cpu() ? at::kHalf : at::kFloat);
  embeddings = model->embeddings(options);
  if (fastest && has_kernels(device)) {
    round_layers([&](int64_t index) {
      model->release_memory();
      return model->layer(index, options);
    });
    model->release_memory();
    return;
  }
  words = model->words(options);
  for (int64_t index = 0; index < model->config().layers; ++index) {
    layers.push_back(model->layer(index, options));
  }
  stack = (has_kernels(device) ? make_cpu_stack : make_aten_stack)(model->config(), layers);
}

std::vector<float> Encoder::read(std::span<const std::string> texts, bool first_only, int64_t width,
                                 Finish finish) const {
  std::vector<float> rows(texts.size() * width);
  for (size_t done = 0; done < texts.size(); done += texts_at_once) {
    const auto some = texts.subspan(done, std::min(texts_at_once, texts.size() - done));
    const std::vector<Tokens> tokens = encode_all(model->tokenizer(), some, max_length);
    Batch all(tokens.size());
    std::ranges::iota(all, 0);
    for_passes(split_by_tokens(tokens, all, stack->tokens_a_pass()), device, [&](const Batch& own) {
      Pass pass(model->config(), tokens, own);
      pass.first_only = first_only;
      const at::Tensor read = stack->infer(embedded(*this, pass), pass);
      const at::Tensor result = finish(read.to(at::kFloat), pass).cpu().contiguous();
      for (const float* row = result.const_data_ptr<float>(); const size_t index : own) {
        std::copy_n(std::exchange(row, row + width), width, &rows[(done + index) * width]);
      }
    });
  }
  return rows;
}

std::vector<float> Encoder::classify(const Head& head, const data::Examples& examples) const {
  check_input(examples, Input::texts, "an encoder");
  return read(examples.texts, true, head.output.weight.size(0),
              [&](const at::Tensor& firsts, const Pass& /*pass*/) {
                return logits(model->config(), head, firsts, 0).softmax(1);
              });
}

void Encoder::round_layers(LayerSource source) {
  // The huge features are the same few in every text, and largest at marks and special tokens.
  const c10::NoGradGuard inference;
  const std::vector<std::string> texts{
      "The council met on 12 March, and didn't agree. Prices (up 4%) were the cause; who pays?",
      "what a lovely day!! Danke, bis morgen. 今天天气很好。"};
  Pass pass(model->config(), encode_all(model->tokenizer(), texts, max_length), {0, 1});
  pass.first_only = false;
  stack = make_int8_stack(model->config(), source, embedded(*this, pass), pass);
}

Head Encoder::stored_head() const {
  const Config& config = model->config();
  const auto options = at::TensorOptions(device).dtype(at::kFloat);
  return {model->module(config.family->head_hidden, {config.width, config.width}, options),
          model->module(config.family->head_output, {std::ssize(config.classes), config.width},
                        options)};
}

}  // namespace encoder

std::unique_ptr<Predictor> load_encoder(const std::filesystem::path& name_or_folder,
                                        const PredictOptions& options) {
  const ModelFiles files(name_or_folder);
  if (encoder::Config(files).classes.empty()) {
    throw UsageError(
        "{0} is not a classifier that gives each text one class. Make one of it with `leanwatt "
        "train DATA --model {0} --out FOLDER`.",
        files.name());
  }
  return std::make_unique<encoder::Classifier>(files, options);
}

}  // namespace leanwatt::models

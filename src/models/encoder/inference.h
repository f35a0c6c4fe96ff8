#pragma once

#include <c10/util/FunctionRef.h>

#include "models/classifier.h"
#include "models/encoder/stack.h"

namespace leanwatt::models::encoder {

/// A model up to its head, ready to read texts. Copies share their weights.
struct Encoder {
  enum class Precision : uint8_t { full, fastest };

  /// Longer texts than the model's files allow are cut. Throws UsageError.
  Encoder(const ModelFiles& files, Device wanted, Precision precision);

  /// Turns what the layers give for a pass into one fp32 row for each of its texts.
  using Finish = c10::function_ref<at::Tensor(const at::Tensor&, const Pass&)>;

  /// One row of `width` a text, in the texts' order. `finish` may run on several threads.
  [[nodiscard]] std::vector<float> read(std::span<const std::string> texts, bool first_only,
                                        int64_t width, Finish finish) const;

  /// The probability of each class, for each text.
  [[nodiscard]] std::vector<float> classify(const Head& head, const data::Examples& examples) const;

  /// Makes the stack an int8 one. Needs has_kernels().
  void round_layers(LayerSource source);

  /// The head that the model's files hold.
  [[nodiscard]] Head stored_head() const;

  c10::Device device;
  std::shared_ptr<const Pretrained> model;
  size_t max_length;
  Embeddings embeddings;
  /// Both are empty if it was loaded in int8.
  Module words;
  std::vector<Layer> layers;
  std::shared_ptr<Stack> stack;
};

inline Encoder::Precision precision_of(const PredictOptions& options) {
  return options.full_precision ? Encoder::Precision::full : Encoder::Precision::fastest;
}

}  // namespace leanwatt::models::encoder

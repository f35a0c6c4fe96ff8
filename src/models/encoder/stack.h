#pragma once

#include <c10/util/FunctionRef.h>

#include <memory>

#include "models/encoder/pass.h"
#include "models/encoder/pretrained.h"

// The three stages of an encoder: embeddings, a stack of layers, and a head. The first and the last
// are ATen's operations on every device. Their dropout draws on ATen's generator.

namespace leanwatt::models::encoder {

/// The layers. They take a row for each token, and give one for each token that the pass wants.
class Stack {
 public:
  virtual ~Stack() = default;

  /// The size of pass that suits infer().
  [[nodiscard]] virtual size_t tokens_a_pass() const = 0;

  /// It may overwrite `tokens`. Several threads may call it.
  [[nodiscard]] virtual at::Tensor infer(const at::Tensor& tokens, const Pass& pass) const = 0;

  /// For training. Run autograd from a loss and then call backward(), while `pass` lives. Together
  /// they add to the gradients of the layers' weights, and of all that `tokens` came from.
  virtual at::Tensor forward(const at::Tensor& tokens, const Pass& pass) = 0;
  virtual void backward() {}
};

// A stack keeps a reference to the model's config.

/// On any device, in the weights' precision.
std::unique_ptr<Stack> make_aten_stack(const Config& config, std::vector<Layer> layers);
/// It infers in fp32, and trains with products in 16 bits. Needs has_kernels().
std::unique_ptr<Stack> make_cpu_stack(const Config& config, std::vector<Layer> layers);
/// Gives a layer in fp32, by its index.
using LayerSource = c10::function_ref<Layer(int64_t)>;
/// For inference alone. It holds one layer's linear weights at a time. It learns which features are
/// huge from `sample`, the tokens of a pass that wants them all. Needs has_kernels().
std::unique_ptr<Stack> make_int8_stack(const Config& config, LayerSource source,
                                       const at::Tensor& sample, const Pass& pass);

/// A copy of `values`.
at::Tensor indices(std::span<const int64_t> values, c10::Device device);

/// `words` has the row of each token of `pass`.
at::Tensor embed(const Config& config, const Embeddings& embeddings, const at::Tensor& words,
                 const Pass& pass);

/// From the first token of each text.
at::Tensor logits(const Config& config, const Head& head, const at::Tensor& firsts, double dropout);

}  // namespace leanwatt::models::encoder

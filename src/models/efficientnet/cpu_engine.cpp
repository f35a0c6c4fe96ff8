#include <ATen/ops/from_blob.h>

#include <ranges>

#include "models/efficientnet/architecture.h"
#include "models/efficientnet/layer.h"

namespace leanwatt::models::efficientnet {
namespace {

void add(const Maps& term, const Maps& sum) {
  for_ranges(sum.size(), 1, [&](int64_t first, int64_t end) {
#pragma omp simd
    for (int64_t i = first; i < end; ++i) sum.data[i] += term.data[i];
  });
}

/// Layers one after another. A residual one adds its input to what they give, and must end in a
/// layer that leaves its output's slopes as they are.
class Chain final : public Layer {
 public:
  explicit Chain(bool residual = false) : residual_(residual) {}

  void append(std::unique_ptr<Layer> layer) { layers_.push_back(std::move(layer)); }

  void backward(Learn learn) override {
    for (const auto& layer : std::views::reverse(layers_)) layer->backward(learn);
    if (residual_) add(output_, input_);
  }

 private:
  void compute(bool training) override {
    output_ = input_;
    for (const auto& layer : layers_) output_ = layer->forward(output_, training);
    if (residual_) add(input_, output_);
  }

  bool residual_;
  std::vector<std::unique_ptr<Layer>> layers_;
};

void append(Chain& chain, const Step& step, const Weights& weights) {
  const auto parameter = [&](const char* suffix) {
    return Parameter{step.name + suffix, weights.at(step.name + suffix).data_ptr<float>()};
  };
  using enum Step::Kind;
  switch (step.kind) {
    case stem:
      chain.append(patch_layer());
      return chain.append(pointwise_layer(parameter(".weight"), step.outputs, true));
    case pointwise:
      return chain.append(pointwise_layer(parameter(".weight"), step.outputs));
    case depthwise:
      return chain.append(depthwise_layer(parameter(".weight"), step.kernel, step.stride));
    case norm:
    case norm_silu:
      return chain.append(
          norm_layer({parameter(".weight"), parameter(".bias"), parameter(".running_mean"),
                      parameter(".running_var"), norm_epsilon},
                     step.kind == norm_silu));
    case excite: {
      auto gates = std::make_unique<Chain>();
      gates->append(pointwise_layer(parameter(".conv_reduce.weight"), step.outputs));
      gates->append(silu_layer(parameter(".conv_reduce.bias")));
      gates->append(pointwise_layer(parameter(".conv_expand.weight"), step.inputs));
      gates->append(sigmoid_layer(parameter(".conv_expand.bias")));
      return chain.append(excite_layer(std::move(gates)));
    }
    case residual: {
      auto block = std::make_unique<Chain>(true);
      for (const Step& part : step.inner) append(*block, part, weights);
      return chain.append(std::move(block));
    }
  }
}

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const Weights& weights) : weights_(&weights) {
    for (const Step& step : steps()) append(all_, step, weights);
    all_.append(mean_layer());
  }

  at::Tensor forward(const at::Tensor& images, bool training) override {
    const Maps means =
        all_.forward({images.data_ptr<float>(), images.size(0), images.size(1), 3}, training);
    features_ = at::from_blob(means.data, {means.images, means.channels});
    return features_;
  }

  void backward(const at::Tensor& slopes, const GradientSink& sink) override {
    features_.copy_(slopes);
    all_.backward([&](const Parameter& parameter, float* gradient) {
      sink({parameter.name, at::from_blob(gradient, weights_->at(parameter.name).sizes())});
    });
  }

 private:
  const Weights* weights_;
  Chain all_;
  at::Tensor features_;
};

}  // namespace

float* gradient_memory(int64_t count) {
  thread_local Scratch memory;
  return memory.reserve(count);
}

std::unique_ptr<Engine> cpu_engine(const Weights& weights) {
  return std::make_unique<CpuEngine>(weights);
}

}  // namespace leanwatt::models::efficientnet

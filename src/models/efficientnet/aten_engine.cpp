#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/silu.h>

#include "models/efficientnet/architecture.h"

namespace leanwatt::models::efficientnet {
namespace {

class AtenEngine final : public Engine {
 public:
  explicit AtenEngine(const Weights& weights) : weights_(&weights), tape_(weights) {}

  at::Tensor forward(const at::Tensor& images, bool training) override {
    training_ = training;
    tape_.begin(training);
    return tape_.end(run(steps(), images.permute({0, 3, 1, 2})).mean({2, 3}));
  }

  void backward(const at::Tensor& slopes, const GradientSink& sink) override {
    tape_.backward(slopes, sink);
  }

 private:
  at::Tensor run(const std::vector<Step>& all, at::Tensor maps) {
    for (const Step& step : all) maps = run(step, maps);
    return maps;
  }

  at::Tensor run(const Step& step, const at::Tensor& maps) {
    using enum Step::Kind;
    switch (step.kind) {
      case stem:
      case pointwise:
        return convolve(step, maps, 1);
      case depthwise:
        return convolve(step, maps, step.inputs);
      case norm:
        return normalise(step.name, maps);
      case norm_silu:
        return at::silu(normalise(step.name, maps));
      case excite: {
        const at::Tensor squeezed = dense(step.name + ".conv_reduce", maps.mean({2, 3}, true));
        return maps.mul(dense(step.name + ".conv_expand", at::silu(squeezed)).sigmoid());
      }
      case residual:
        return maps.add(run(step.inner, maps));
    }
    std::unreachable();
  }

  at::Tensor convolve(const Step& step, const at::Tensor& maps, int64_t groups) {
    const int64_t padding = step.kernel / 2;
    return at::conv2d(maps, tape_[step.name + ".weight"], {}, {step.stride, step.stride},
                      {padding, padding}, {1, 1}, groups);
  }

  at::Tensor dense(const std::string& name, const at::Tensor& maps) {
    return at::conv2d(maps, tape_[name + ".weight"], tape_[name + ".bias"]);
  }

  at::Tensor normalise(const std::string& name, const at::Tensor& maps) {
    const at::Tensor& mean = weights_->at(name + ".running_mean");
    const at::Tensor& variance = weights_->at(name + ".running_var");
    const at::Tensor scale = tape_[name + ".weight"], shift = tape_[name + ".bias"];
    if (!training_) {
      return at::batch_norm(maps, scale, shift, mean, variance, false, 0, norm_epsilon, true);
    }
    // With a momentum of 1, ATen leaves the batch's mean and its unbiased variance.
    const at::Tensor unbiased = variance.new_zeros(variance.sizes());
    at::Tensor normalised =
        at::batch_norm(maps, scale, shift, mean.zero_(), unbiased, true, 1, norm_epsilon, true);
    variance.copy_(unbiased).mul_(1 - static_cast<double>(maps.size(1)) /
                                          static_cast<double>(maps.numel()));
    return normalised;
  }

  const Weights* weights_;
  Tape tape_;
  bool training_ = false;
};

}  // namespace

std::unique_ptr<Engine> aten_engine(const Weights& weights) {
  return std::make_unique<AtenEngine>(weights);
}

}  // namespace leanwatt::models::efficientnet

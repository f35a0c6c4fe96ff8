#include "models/common/optimizer.h"

#include <ATen/Parallel.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "models/common/kernel.h"

namespace leanwatt::models {
namespace {

constexpr int64_t floats_a_task = 1 << 14;
constexpr float epsilon = 1e-8F;
/// Moments below this become 0 before they can become denormal, which is slow on many CPUs.
constexpr float negligible = 1e-30F;

/// All three optimisers are this rule, without the mean (RMSprop) or the square (SGD):
///   g = scale * gradient + l2 * w + l1 * sign(w)
///   mean = keep_mean * mean + add_mean * g,  square = keep_square * square + add_square * g^2
///   w = shrink * w - rate * mean / (unbias * sqrt(square) + epsilon)
struct Rule {
  float scale, l1, l2, shrink, rate;
  float keep_mean = 0.9F, add_mean = 1, keep_square = 0.99F, add_square = 0.01F, unbias = 1;
};

Rule rule_of(OptimizerKind kind, int64_t step, double lr, double scale, const Penalty& penalty) {
  Rule rule{static_cast<float>(scale), static_cast<float>(penalty.l1),
            static_cast<float>(penalty.l2), static_cast<float>(1 - lr * penalty.decay),
            static_cast<float>(lr)};
  if (kind == OptimizerKind::adam) {
    rule.add_mean = 0.1F;
    rule.keep_square = 0.999F;
    rule.add_square = 0.001F;
    rule.rate = static_cast<float>(lr / (1 - std::pow(0.9, step)));
    rule.unbias = static_cast<float>(1 / std::sqrt(1 - std::pow(0.999, step)));
  }
  return rule;
}

float flushed(float x) { return std::abs(x) < negligible ? 0 : x; }

template <bool with_mean, bool with_square>
void move(const Rule rule, float* weight, const float* gradient, float* mean, float* square,
          int64_t count) {
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    const float w = weight[i];
    const float pull = w == 0 ? 0 : std::copysign(rule.l1, w);
    const float g = rule.scale * gradient[i] + rule.l2 * w + pull;
    float change = g;
    if constexpr (with_mean) {
      mean[i] = change = flushed(rule.keep_mean * mean[i] + rule.add_mean * g);
    }
    if constexpr (with_square) {
      square[i] = flushed(rule.keep_square * square[i] + rule.add_square * g * g);
      change /= rule.unbias * std::sqrt(square[i]) + epsilon;
    }
    weight[i] = flushed(rule.shrink * w - rule.rate * change);
  }
}

/// A weight and its moments, of which one may be null.
struct Floats {
  float* weight;
  float* mean;
  float* square;
};

Floats floats_of(const at::Tensor& weight, const at::Tensor& mean, const at::Tensor& square) {
  TORCH_CHECK(weight.is_contiguous(), "an optimiser needs contiguous weights");
  const auto data = [](const at::Tensor& t) { return t.defined() ? t.data_ptr<float>() : nullptr; };
  return {data(weight), data(mean), data(square)};
}

LEANWATT_KERNEL void move_range(const Rule& rule, const Floats& all, int64_t first,
                                const float* gradient, int64_t count) {
  float* weight = all.weight + first;
  if (!all.square) {
    move<true, false>(rule, weight, gradient, all.mean + first, nullptr, count);
  } else if (!all.mean) {
    move<false, true>(rule, weight, gradient, nullptr, all.square + first, count);
  } else {
    move<true, true>(rule, weight, gradient, all.mean + first, all.square + first, count);
  }
}

void move_with_aten(const Rule& rule, const at::Tensor& weight, const at::Tensor& gradient,
                    const at::Tensor& mean, const at::Tensor& square) {
  const at::Tensor g = gradient.mul(rule.scale);
  if (rule.l2 != 0) g.add_(weight, rule.l2);
  if (rule.l1 != 0) g.add_(weight.sign(), rule.l1);
  if (rule.shrink != 1) weight.mul_(rule.shrink);
  const at::Tensor change = mean.defined() ? mean.mul_(rule.keep_mean).add_(g, rule.add_mean) : g;
  if (square.defined()) {
    square.mul_(rule.keep_square).addcmul_(g, g, rule.add_square);
    weight.addcdiv_(change, square.sqrt().mul_(rule.unbias).add_(epsilon), -rule.rate);
  } else {
    weight.add_(change, -rule.rate);
  }
}

}  // namespace

void Optimizer::next_step(double lr, double gradient_scale) {
  ++steps_;
  lr_ = lr;
  gradient_scale_ = gradient_scale;
}

void Optimizer::update(const std::string& name, const at::Tensor& weight,
                       const at::Tensor& gradient, const Penalty& penalty) {
  const c10::NoGradGuard unseen;
  TORCH_CHECK(weight.sizes() == gradient.sizes(), name, ": the gradient has another shape");
  const Rule rule = rule_of(kind_, steps_, lr_, gradient_scale_, penalty);
  const auto mean = kind_ == OptimizerKind::rmsprop ? at::Tensor() : moment("mean.", name, weight);
  const auto square = kind_ == OptimizerKind::sgd ? at::Tensor() : moment("square.", name, weight);
  if (!fused_ || !weight.is_cpu()) return move_with_aten(rule, weight, gradient, mean, square);

  const Floats all = floats_of(weight, mean, square);
  const at::Tensor dense = gradient.contiguous();
  const float* slopes = dense.const_data_ptr<float>();
  at::parallel_for(0, weight.numel(), floats_a_task, [&](int64_t first, int64_t end) {
    move_range(rule, all, first, slopes + first, end - first);
  });
}

std::map<std::string, at::Tensor> Optimizer::state() const {
  std::map<std::string, at::Tensor> all{{prefix() + "steps", at::full({1}, steps_, at::kLong)}};
  for (const auto& [name, tensor] : moments_) all.emplace(prefix() + name, tensor);
  return all;
}

void Optimizer::restore(const std::map<std::string, at::Tensor>& saved) {
  steps_ = 0;
  moments_.clear();
  const std::string mine = prefix();
  for (const auto& [key, tensor] : saved) {
    if (key == mine + "steps") {
      steps_ = tensor.item<int64_t>();
    } else if (key.starts_with(mine)) {
      moments_.emplace(key.substr(mine.size()), tensor.clone(at::MemoryFormat::Contiguous));
    }
  }
}

at::Tensor Optimizer::moment(const char* which, const std::string& name, const at::Tensor& weight) {
  at::Tensor& kept = moments_[which + name];
  if (!kept.defined() || kept.sizes() != weight.sizes())
    kept = at::zeros(weight.sizes(), weight.options());
  if (kept.device() != weight.device()) kept = kept.to(weight.device());
  return kept;
}

std::string Optimizer::prefix() const {
  if (kind_ == OptimizerKind::adam) return "optimizer.adam.";
  return kind_ == OptimizerKind::rmsprop ? "optimizer.rmsprop." : "optimizer.sgd.";
}

}  // namespace leanwatt::models

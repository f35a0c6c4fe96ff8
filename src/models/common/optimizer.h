#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <map>
#include <string>

#include "models/classifier.h"

namespace leanwatt::models {

/// What pulls a weight towards zero. The loss gains l1 * |w| + l2 / 2 * w^2, so `l2` is PyTorch's
/// weight_decay. `decay` shrinks the weight by lr * decay a step, which makes Adam AdamW.
struct Penalty {
  double l1 = 0;
  double l2 = 0;
  double decay = 0;
};

/// Adam, RMSprop and SGD, each in one pass over memory. The constants are those of torch.optim, and
/// SGD has a momentum of 0.9. Weights and gradients are contiguous fp32, on any one device.
class Optimizer {
 public:
  /// `fused` false takes the ATen operations of a GPU on the CPU too.
  explicit Optimizer(OptimizerKind kind, bool fused = true) : kind_(kind), fused_(fused) {}

  /// Begins a step. Its gradients are multiplied by `gradient_scale`, as clipping needs.
  void next_step(double lr, double gradient_scale = 1);

  /// Moves `weight` in place, unseen by autograd. `name` is the key of its state.
  void update(const std::string& name, const at::Tensor& weight, const at::Tensor& gradient,
              const Penalty& penalty = {});

  /// For a checkpoint. Every key starts with "optimizer.", and the tensors are not copies.
  [[nodiscard]] std::map<std::string, at::Tensor> state() const;

  /// Copies this kind's state out of `saved`, and starts afresh if there is none. So does the state
  /// of a weight whose shape has changed. Other keys are ignored.
  void restore(const std::map<std::string, at::Tensor>& saved);

 private:
  at::Tensor moment(const char* which, const std::string& name, const at::Tensor& weight);
  [[nodiscard]] std::string prefix() const;

  OptimizerKind kind_;
  bool fused_;
  int64_t steps_ = 0;
  double lr_ = 0;
  double gradient_scale_ = 1;
  std::map<std::string, at::Tensor> moments_;
};

}  // namespace leanwatt::models

#include "models/common/network.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "models/common/vectors.h"
#include "models/weights/tensors.h"

namespace leanwatt::models {
namespace {

at::Tensor generate(at::IntArrayRef shape, const auto& draw) {
  at::Tensor tensor = at::empty(shape, at::kFloat);
  std::generate_n(tensor.data_ptr<float>(), tensor.numel(), draw);
  return tensor;
}

}  // namespace

void Network::restore(const std::string& name, const Safetensors& checkpoint) {
  read_weight(checkpoint, name, weights_.at(name));
}

bool has_kernels(c10::Device device) { return device.is_cpu() && vector_lanes() > 0; }

at::Tensor random_uniform(at::IntArrayRef shape, double bound, Random& random) {
  return generate(shape, [&] { return static_cast<float>(bound * (2 * random.uniform() - 1)); });
}

void add_classifier(Weights& weights, int64_t features, int64_t classes, Random& random) {
  weights["classifier.weight"] =
      random_uniform({classes, features}, 1 / std::sqrt(features), random);
  weights["classifier.bias"] = at::zeros({classes});
}

void read_weight(const Safetensors& file, const std::string& name, const at::Tensor& weight) {
  weight.copy_(read_tensor(file, name, weight.sizes()));
}

Weights moved_to(c10::Device device, Weights weights) {
  for (auto& [name, weight] : weights) weight = weight.to(device);
  return weights;
}

void Tape::begin(bool training) {
  training_ = training;
  used_.clear();
  output_.reset();
}

at::Tensor Tape::operator[](const std::string& name) {
  const at::Tensor& weight = weights_->at(name);
  return training_ ? used_[name] = weight.detach().requires_grad_() : weight;
}

at::Tensor Tape::end(at::Tensor output) {
  output_ = std::move(output);
  return output_.detach();
}

void Tape::backward(const at::Tensor& slopes, const GradientSink& sink) {
  output_.backward(slopes);
  for (const auto& [name, weight] : used_) sink({name, weight.grad()});
  begin(false);
}

}  // namespace leanwatt::models

#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/random.h"
#include "models/classifier.h"
#include "models/common/schedule.h"
#include "models/weights/safetensors.h"

namespace leanwatt::models {

/// By their names in PyTorch. Each is contiguous fp32, and keeps its memory for life.
using Weights = std::map<std::string, at::Tensor>;

struct Gradient {
  const std::string& name;
  at::Tensor slopes;
  /// Whether L1 and L2 apply, if the weight is a matrix or filter.
  bool penalised = true;
};

/// Takes a weight's gradient, which is valid during the call alone. It may change that weight.
using GradientSink = std::function<void(const Gradient&)>;

/// A network up to its features. Dropout and a linear classifier follow it, whose weights are
/// "classifier.weight" and "classifier.bias".
class Network {
 public:
  explicit Network(Weights weights) : weights_(std::move(weights)) {}
  virtual ~Network() = default;

  [[nodiscard]] const Weights& weights() const { return weights_; }

  /// One row for each example of `batch`, valid until the next call.
  virtual at::Tensor features(const data::Examples& examples, const Batch& batch,
                              bool training) = 0;
  /// From the slopes of the loss along the last features, which were for training.
  virtual void backward(const at::Tensor& slopes, const GradientSink& sink) = 0;

  /// Throws UsageError unless it can take these examples.
  virtual void check(const data::Examples& examples) const = 0;
  /// How many examples to predict at once.
  [[nodiscard]] virtual size_t prediction_batch() const = 0;
  [[nodiscard]] virtual std::optional<int> image_side() const { return std::nullopt; }

  /// Gets ready to predict, after the weights have changed.
  virtual void settle(const data::Examples& /*training_examples*/) {}
  /// Adds what it is to `config`, and writes any files of its own.
  virtual void describe(Json& config, const std::filesystem::path& folder) const = 0;
  /// Takes one weight from a checkpoint. Throws UsageError if it does not fit.
  virtual void restore(const std::string& name, const Safetensors& checkpoint);

 private:
  Weights weights_;
};

/// Whether the project's own kernels run on `device`. Elsewhere ATen's operations do.
bool has_kernels(c10::Device device);

/// The stream of Recipe::seed for first weights. Streams from 1 up shuffle the epochs.
inline constexpr uint64_t stream_of_weights = ~uint64_t{0};

/// On the CPU, so that a seed gives the same weights on every device.
at::Tensor random_uniform(at::IntArrayRef shape, double bound, Random& random);

/// Adds an untrained classifier.
void add_classifier(Weights& weights, int64_t features, int64_t classes, Random& random);

/// Fills `weight` from the tensor `name` of `file`. Throws UsageError if the shapes differ.
void read_weight(const Safetensors& file, const std::string& name, const at::Tensor& weight);

Weights moved_to(c10::Device device, Weights weights);

/// Gives ATen's operations the weights, and takes their gradients from autograd.
class Tape {
 public:
  explicit Tape(const Weights& weights) : weights_(&weights) {}

  /// Forgets the last pass.
  void begin(bool training);
  /// A weight, once a pass.
  at::Tensor operator[](const std::string& name);
  /// Gives `output` without its history, which backward() follows.
  at::Tensor end(at::Tensor output);
  void backward(const at::Tensor& slopes, const GradientSink& sink);

 private:
  const Weights* weights_;
  bool training_ = false;
  Weights used_;
  at::Tensor output_;
};

}  // namespace leanwatt::models

#include <ATen/ops/addmm.h>
#include <c10/core/GradMode.h>

#include <optional>
#include <ranges>

#include "core/error.h"
#include "models/common/parallel.h"
#include "models/encoder/cpu_layer.h"
#include "models/encoder/kernels/balance.h"
#include "models/encoder/kernels/int16.h"
#include "models/encoder/kernels/int8.h"
#include "models/encoder/stack.h"

namespace leanwatt::models::encoder {
namespace {

/// Hands out matrices from memory that is kept from pass to pass.
class Arena {
 public:
  /// Takes back all that it gave, and makes room for so many floats in so many layers.
  void reset(int64_t floats, int64_t layers) {
    constexpr int64_t matrices_a_layer = 16;
    next_ = memory_.reserve(floats + layers * matrices_a_layer * line);
  }

  Matrix operator()(int64_t rows, int64_t columns) {
    return {std::exchange(next_, next_ + (rows * columns + line - 1) / line * line), rows, columns};
  }

 private:
  static constexpr int64_t line = 16;
  Scratch memory_;
  float* next_ = nullptr;
};

class CpuStack : public Stack {
 public:
  CpuStack(const Config& config, std::vector<Layer> layers)
      : config_(&config), layers_(std::move(layers)) {}

  [[nodiscard]] size_t tokens_a_pass() const override { return 1024; }

  [[nodiscard]] at::Tensor infer(const at::Tensor& tokens, const Pass& pass) const override {
    Matrix x = matrix_of(tokens);
    for (int64_t index = 0; index < config_->layers; ++index) {
      const auto apply = [&](Part part, const Matrix& from, const Matrix& to) {
        project(index, part, from, to);
      };
      x = infer_layer(index, x, pass, apply);
    }
    return pass.first_only ? tensor_of(x).clone() : tokens;
  }

  at::Tensor forward(const at::Tensor& tokens, const Pass& pass) override {
    const c10::NoGradGuard by_hand;
    Matrix x = matrix_of(input_ = tokens);
    arena_.reset(x.rows * (config_->layers * CpuLayer::floats_a_token(*config_, true) +
                           config_->inner_width + config_->width),
                 config_->layers);
    float* wide = arena_(x.rows, config_->inner_width).data;
    slopes_ = arena_(x.rows, config_->width);
    kept_.clear();
    for (int64_t index = 0; index < config_->layers; ++index) {
      const Layer& layer = layers_[index];
      const auto apply = [&](Part part, const Matrix& from, const Matrix& to) {
        const Matrix bias{layer[part].bias.data_ptr<float>(), to.rows, to.columns, 0};
        multiply_int16(from, matrix_of(layer[part].weight).transposed(), to, bias);
      };
      x = kept_.emplace_back(*config_, layer, index, pass).forward(x, apply, arena_, wide);
    }
    return output_ = tensor_of(x).requires_grad_();
  }

  void backward() override {
    const c10::NoGradGuard by_hand;
    tensor_of(slopes_.some_rows(0, output_.size(0))).copy_(output_.grad());
    for (CpuLayer& layer : kept_ | std::views::reverse) layer.backward(slopes_.data);
    input_.backward(tensor_of(slopes_));
  }

 protected:
  Matrix infer_layer(int64_t index, const Matrix& input, const Pass& pass,
                     CpuLayer::Project apply) const {
    thread_local Arena arena;
    arena.reset(input.rows * CpuLayer::floats_a_token(*config_, false), 1);
    return CpuLayer(*config_, layers_[index], index, pass).forward(input, apply, arena);
  }

  virtual void project(int64_t index, Part part, const Matrix& input, const Matrix& output) const {
    const Module& linear = layers_[index][part];
    at::Tensor result = tensor_of(output);
    at::addmm_out(result, linear.bias, tensor_of(input), linear.weight.t());
  }

  const Config* config_;
  std::vector<Layer> layers_;

 private:
  Arena arena_;
  std::vector<CpuLayer> kept_;
  at::Tensor input_, output_;
  Matrix slopes_;
};

/// The keys' factors serve the values and queries too, which share their input.
std::vector<float> balance(const Layer& layer, Part part, const Matrix& sample) {
  std::vector weights{matrix_of(layer[part].weight)};
  if (part == key) {
    weights.insert(weights.end(), {matrix_of(layer[value].weight), matrix_of(layer[query].weight)});
  }
  // Which of the GELU's outputs are large differs from text to text.
  return balancing_factors(part == down ? sample.some_rows(0, 0) : sample, weights);
}

class Int8Stack final : public CpuStack {
 public:
  Int8Stack(const Config& config, LayerSource source, const at::Tensor& sample, const Pass& pass)
      : CpuStack(config, {}) {
    for (int64_t index = 0; index < config.layers; ++index) {
      Layer& layer = layers_.emplace_back(source(index));
      auto& rounded = rounded_.emplace_back();
      // Each part is rounded when the sample reaches it.
      const auto apply = [&](Part part, const Matrix& input, const Matrix& output) {
        auto& [factors, weights] = rounded[part];
        factors =
            part == value || part == query ? rounded[key].factors : balance(layer, part, input);
        const Module linear = std::move(layer[part]);
        weights.emplace(matrix_of(linear.weight), linear.bias.const_data_ptr<float>(), factors);
        project(index, part, input, output);
      };
      infer_layer(index, matrix_of(sample), pass, apply);
    }
  }

  [[nodiscard]] size_t tokens_a_pass() const override { return 384; }

  at::Tensor forward(const at::Tensor& /*tokens*/, const Pass& /*pass*/) override {
    throw Error("int8 layers cannot be trained.");
  }

 private:
  struct Rounded {
    std::vector<float> factors;
    std::optional<Int8Linear> weights;
  };

  void project(int64_t index, Part part, const Matrix& input, const Matrix& output) const override {
    thread_local Int8Input numbers;
    thread_local const float* source = nullptr;
    const auto& [factors, weights] = rounded_[index][part];
    const bool same_as_keys = (part == value || part == query) && input.data == source;
    if (!same_as_keys) numbers.assign(input, factors);
    source = input.data;
    weights->apply(numbers, output);
  }

  std::vector<std::array<Rounded, part_count>> rounded_;
};

}  // namespace

std::unique_ptr<Stack> make_cpu_stack(const Config& config, std::vector<Layer> layers) {
  return std::make_unique<CpuStack>(config, std::move(layers));
}

std::unique_ptr<Stack> make_int8_stack(const Config& config, LayerSource source,
                                       const at::Tensor& sample, const Pass& pass) {
  return std::make_unique<Int8Stack>(config, source, sample, pass);
}

}  // namespace leanwatt::models::encoder

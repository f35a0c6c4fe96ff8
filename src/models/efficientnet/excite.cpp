#include <algorithm>

#include "models/common/vectors.h"
#include "models/efficientnet/layer.h"

// Squeeze and excitation, and the layers that it is made of.

namespace leanwatt::models::efficientnet {
namespace {

/// Calls `visit(i, j, channel)` for each value of `maps`: i is its index there, and j the index of
/// its image and channel in a matrix of one row an image.
void for_values(const Maps& maps, const auto visit) {
  const int64_t area = maps.area(), channels = maps.channels;
  for_ranges(maps.images, area * channels, [&](int64_t first, int64_t end) {
    vectorized([&] {
      for (int64_t image = first; image < end; ++image) {
        for (int64_t pixel = image * area; pixel < (image + 1) * area; ++pixel) {
#pragma omp simd
          for (int64_t c = 0; c < channels; ++c) {
            visit(pixel * channels + c, image * channels + c, c);
          }
        }
      }
    });
  });
}

void average(const Maps& maps, float* means) {
  std::fill_n(means, maps.images * maps.channels, 0.0F);
  const float share = 1 / static_cast<float>(maps.area());
  for_values(maps, [=, x = maps.data](int64_t i, int64_t j, int64_t) { means[j] += share * x[i]; });
}

class Mean final : public Layer {
 public:
  void backward(Learn /*learn*/) override {
    const float share = 1 / static_cast<float>(input_.area());
    float *x = input_.data, *slopes = output_.data;
    for_values(input_, [=](int64_t i, int64_t j, int64_t) { x[i] = share * slopes[j]; });
  }

 private:
  void compute(bool /*training*/) override {
    shape_output(1, input_.channels);
    average(input_, output_.data);
  }
};

/// A bias and then SiLU, or a sigmoid if it `is_gate`.
template <bool is_gate>
class Activation final : public Layer {
 public:
  explicit Activation(Parameter bias) : bias_(std::move(bias)) {}

  void backward(Learn learn) override {
    float *x = input_.data, *slopes = output_.data;
    for_values(input_, [=](int64_t i, int64_t, int64_t) {
      const float gate = sigmoid(x[i]);
      x[i] = slopes[i] * (is_gate ? gate * (1 - gate) : silu_slope(x[i]));
    });
    float* gradient = gradient_memory(input_.channels);
    sum_rows(input_.matrix(), gradient);
    learn(bias_, gradient);
  }

 private:
  void compute(bool /*training*/) override {
    shape_output(input_.side, input_.channels);
    float *x = input_.data, *y = output_.data;
    const float* bias = bias_.values;
    for_values(input_, [=](int64_t i, int64_t, int64_t c) {
      x[i] += bias[c];
      y[i] = is_gate ? sigmoid(x[i]) : silu(x[i]);
    });
  }

  Parameter bias_;
};

class Excite final : public Layer {
 public:
  explicit Excite(std::unique_ptr<Layer> gates) : gates_(std::move(gates)) {}

  void backward(Learn learn) override {
    const int64_t count = means_.size();
    float *x = input_.data, *slopes = output_.data, *gates = kept_gates_.reserve(count);
    float *gate_slopes = opening_.data, *mean_slopes = means_.data;
    std::copy_n(opening_.data, count, gates);
    std::fill_n(gate_slopes, count, 0.0F);
    for_values(input_, [=](int64_t i, int64_t j, int64_t) { gate_slopes[j] += slopes[i] * x[i]; });
    gates_->backward(learn);
    const float share = 1 / static_cast<float>(input_.area());
    for_values(input_, [=](int64_t i, int64_t j, int64_t) {
      x[i] = slopes[i] * gates[j] + share * mean_slopes[j];
    });
  }

 private:
  void compute(bool training) override {
    shape_output(input_.side, input_.channels);
    means_ = {mean_memory_.reserve(input_.images * input_.channels), input_.images, 1,
              input_.channels};
    average(input_, means_.data);
    opening_ = gates_->forward(means_, training);
    float *x = input_.data, *y = output_.data, *gates = opening_.data;
    for_values(input_, [=](int64_t i, int64_t j, int64_t) { y[i] = x[i] * gates[j]; });
  }

  std::unique_ptr<Layer> gates_;
  Maps means_, opening_;
  Scratch mean_memory_, kept_gates_;
};

}  // namespace

std::unique_ptr<Layer> mean_layer() { return std::make_unique<Mean>(); }

std::unique_ptr<Layer> silu_layer(Parameter bias) {
  return std::make_unique<Activation<false>>(std::move(bias));
}

std::unique_ptr<Layer> sigmoid_layer(Parameter bias) {
  return std::make_unique<Activation<true>>(std::move(bias));
}

std::unique_ptr<Layer> excite_layer(std::unique_ptr<Layer> gates) {
  return std::make_unique<Excite>(std::move(gates));
}

}  // namespace leanwatt::models::efficientnet

#pragma once

#include <c10/util/FunctionRef.h>

#include <cstdint>
#include <memory>
#include <string>

#include "models/common/matrix.h"
#include "models/common/parallel.h"

// The layers of the CPU engine.

namespace leanwatt::models::efficientnet {

/// A view of images x side x side x channels floats.
struct Maps {
  float* data = nullptr;
  int64_t images = 0;
  int64_t side = 0;
  int64_t channels = 0;

  [[nodiscard]] int64_t area() const { return side * side; }
  [[nodiscard]] int64_t pixels() const { return images * area(); }
  [[nodiscard]] int64_t size() const { return pixels() * channels; }
  [[nodiscard]] float* pixel(int64_t index) const { return data + index * channels; }
  [[nodiscard]] float* image(int64_t index) const { return pixel(index * area()); }
  /// One row a pixel.
  [[nodiscard]] Matrix matrix() const { return {data, pixels(), channels}; }
};

/// The side of a padded convolution's output.
inline int64_t strided(int64_t side, int64_t stride) { return (side + stride - 1) / stride; }

/// Calls `visit(output pixel, tap, input pixel)` wherever a filter's tap lies within the input.
void for_each_tap(int64_t side, int64_t kernel, int64_t stride, const auto& visit) {
  const int64_t output_side = strided(side, stride);
  for (int64_t pixel = 0; pixel < output_side * output_side; ++pixel) {
    for (int64_t tap = 0; tap < kernel * kernel; ++tap) {
      const int64_t y = pixel / output_side * stride + tap / kernel - kernel / 2;
      const int64_t x = pixel % output_side * stride + tap % kernel - kernel / 2;
      if (y >= 0 && y < side && x >= 0 && x < side) visit(pixel, tap, y * side + x);
    }
  }
}

/// One of the network's weights.
struct Parameter {
  std::string name;
  float* values = nullptr;
};

/// Takes a parameter's gradient as soon as the parameter is free to change.
using Learn = c10::function_ref<void(const Parameter&, float* gradient)>;

/// Slopes take the place of the values that they belong to, which are in the cache just then. So
/// the backward pass needs no memory beyond the forward pass's.
class Layer {
 public:
  virtual ~Layer() = default;

  /// Gives maps that this layer owns. `input` must last until backward().
  Maps forward(const Maps& input, bool training) {
    input_ = input;
    compute(training);
    return output_;
  }
  /// Once the output has been overwritten by its slopes, overwrites the input by its own.
  virtual void backward(Learn learn) = 0;

 protected:
  /// Fills output_ from input_.
  virtual void compute(bool training) = 0;

  void shape_output(int64_t side, int64_t channels) {
    output_ = {nullptr, input_.images, side, channels};
    output_.data = memory_.reserve(output_.size());
  }

  Maps input_;
  Maps output_;

 private:
  Scratch memory_;
};

/// Memory for the gradient that is on its way to Learn. All layers share it, so it stays cached.
float* gradient_memory(int64_t count);

/// A 1x1 convolution. The first layer has no use for its input's slopes.
std::unique_ptr<Layer> pointwise_layer(Parameter weight, int64_t outputs, bool first = false);

/// The 3x3 patches around every other pixel, in the order of a filter's weights.
std::unique_ptr<Layer> patch_layer();

/// The channels must be a multiple of 16.
std::unique_ptr<Layer> depthwise_layer(Parameter weight, int64_t kernel, int64_t stride);

struct NormParameters {
  Parameter scale, shift, mean, variance;
  float epsilon = 0;
};
std::unique_ptr<Layer> norm_layer(NormParameters parameters, bool then_silu);

/// Add a bias, and then apply their function.
std::unique_ptr<Layer> silu_layer(Parameter bias);
std::unique_ptr<Layer> sigmoid_layer(Parameter bias);

/// Scales each image's channels by what `gates` makes of their means.
std::unique_ptr<Layer> excite_layer(std::unique_ptr<Layer> gates);

/// Each image's mean, as maps of one pixel.
std::unique_ptr<Layer> mean_layer();

}  // namespace leanwatt::models::efficientnet

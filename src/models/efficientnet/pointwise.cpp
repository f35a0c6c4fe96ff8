#include <algorithm>

#include "models/efficientnet/layer.h"

namespace leanwatt::models::efficientnet {
namespace {

class Pointwise final : public Layer {
 public:
  Pointwise(Parameter weight, int64_t outputs, bool first)
      : weight_(std::move(weight)), outputs_(outputs), first_(first) {}

  void backward(Learn learn) override {
    float* gradient = gradient_memory(outputs_ * input_.channels);
    multiply(output_.matrix().transposed(), input_.matrix(), {gradient, outputs_, input_.channels});
    if (!first_) multiply(output_.matrix(), filters(), input_.matrix());
    learn(weight_, gradient);
  }

 private:
  void compute(bool /*training*/) override {
    shape_output(input_.side, outputs_);
    multiply(input_.matrix(), filters().transposed(), output_.matrix());
  }

  [[nodiscard]] Matrix filters() const { return {weight_.values, outputs_, input_.channels}; }

  Parameter weight_;
  int64_t outputs_;
  bool first_;
};

class Patches final : public Layer {
 public:
  void backward(Learn /*learn*/) override {}

 private:
  static constexpr int64_t kernel = 3, stride = 2, taps = kernel * kernel, colours = 3;

  void compute(bool /*training*/) override {
    shape_output(strided(input_.side, stride), colours * taps);
    const int64_t image_size = output_.area() * output_.channels;
    for_ranges(input_.images, image_size, [&](int64_t first, int64_t end) {
      for (int64_t image = first; image < end; ++image) {
        const float* from = input_.image(image);
        float* to = output_.image(image);
        std::fill_n(to, image_size, 0.0F);
        for_each_tap(input_.side, kernel, stride, [&](int64_t pixel, int64_t tap, int64_t source) {
          for (int64_t c = 0; c < colours; ++c) {
            to[(pixel * colours + c) * taps + tap] = from[source * colours + c];
          }
        });
      }
    });
  }
};

}  // namespace

std::unique_ptr<Layer> pointwise_layer(Parameter weight, int64_t outputs, bool first) {
  return std::make_unique<Pointwise>(std::move(weight), outputs, first);
}

std::unique_ptr<Layer> patch_layer() { return std::make_unique<Patches>(); }

}  // namespace leanwatt::models::efficientnet

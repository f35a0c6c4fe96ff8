#include <algorithm>
#include <cmath>

#include "models/common/vectors.h"
#include "models/efficientnet/layer.h"

namespace leanwatt::models::efficientnet {
namespace {

template <bool then_silu>
class Norm final : public Layer {
 public:
  explicit Norm(NormParameters parameters) : parameters_(std::move(parameters)) {}

  void backward(Learn learn) override {
    const int64_t channels = input_.channels;
    float* shift_slopes = gradient_memory(4 * channels);
    float* scale_slopes = shift_slopes + channels;
    float* constant = scale_slopes + channels;
    float* linear = constant + channels;
    sum_ranges(input_.pixels(), channels, shift_slopes, 2 * channels,
               [&](int64_t first, int64_t end, float* sums) { sum_slopes(first, end, sums); });

    // Every input also moves the batch's mean and variance.
    const auto pixels = static_cast<float>(input_.pixels());
    const float* gain = gain_.data();
    for (int64_t c = 0; c < channels; ++c) {
      scale_slopes[c] *= inverse_deviation(c);
      constant[c] = gain[c] * shift_slopes[c] / pixels;
      linear[c] = gain[c] * scale_slopes[c] * inverse_deviation(c) / pixels;
    }
    const float* mean = parameters_.mean.values;
    for_ranges(input_.pixels(), channels, [&](int64_t first, int64_t end) {
      for_values(first, end, [=](float& x, const float& slope, int64_t c) {
        x = gain[c] * slope - constant[c] - linear[c] * (x - mean[c]);
      });
    });
    learn(parameters_.shift, shift_slopes);
    learn(parameters_.scale, scale_slopes);
  }

 private:
  void compute(bool training) override {
    const int64_t channels = input_.channels;
    shape_output(input_.side, channels);
    if (training) measure();
    float* gain = gain_.reserve(channels);
    for (int64_t c = 0; c < channels; ++c) {
      gain[c] = parameters_.scale.values[c] * inverse_deviation(c);
    }
    const float *mean = parameters_.mean.values, *shift = parameters_.shift.values;
    for_ranges(input_.pixels(), channels, [&](int64_t first, int64_t end) {
      for_values(first, end, [=](const float& x, float& y, int64_t c) {
        const float normalised = (x - mean[c]) * gain[c] + shift[c];
        y = then_silu ? silu(normalised) : normalised;
      });
    });
  }

  /// In one pass. Distances from a pixel in the first image keep the squares from cancelling out.
  void measure() {
    const int64_t channels = input_.channels;
    const float* origin = input_.pixel(input_.side / 2 * (input_.side + 1));
    float* totals = gradient_memory(2 * channels);
    sum_ranges(input_.pixels(), channels, totals, 2 * channels,
               [&](int64_t first, int64_t end, float* sums) {
                 for_values(first, end, [=](const float& x, const float&, int64_t c) {
                   const float distance = x - origin[c];
                   sums[c] += distance;
                   sums[channels + c] += distance * distance;
                 });
               });
    const auto pixels = static_cast<float>(input_.pixels());
    for (int64_t c = 0; c < channels; ++c) {
      const float distance = totals[c] / pixels;
      parameters_.mean.values[c] = origin[c] + distance;
      parameters_.variance.values[c] =
          std::max(totals[channels + c] / pixels - distance * distance, 0.0F);
    }
  }

  /// Takes the slopes back through SiLU, and adds up them and their products with centred inputs.
  void sum_slopes(int64_t first, int64_t end, float* sums) const {
    const int64_t channels = input_.channels;
    const float *mean = parameters_.mean.values, *shift = parameters_.shift.values;
    const float* gain = gain_.data();
    for_values(first, end, [=](const float& x, float& slope, int64_t c) {
      const float centred = x - mean[c];
      if constexpr (then_silu) slope *= silu_slope(centred * gain[c] + shift[c]);
      sums[c] += slope;
      sums[channels + c] += slope * centred;
    });
  }

  /// Calls `visit(input, output, channel)` for the pixels from `first` to `end`.
  void for_values(int64_t first, int64_t end, const auto visit) const {
    vectorized([&] {
      const int64_t channels = input_.channels;
      for (int64_t pixel = first; pixel < end; ++pixel) {
        float *input = input_.pixel(pixel), *output = output_.pixel(pixel);
#pragma omp simd
        for (int64_t c = 0; c < channels; ++c) visit(input[c], output[c], c);
      }
    });
  }

  [[nodiscard]] float inverse_deviation(int64_t channel) const {
    return 1 / std::sqrt(parameters_.variance.values[channel] + parameters_.epsilon);
  }

  NormParameters parameters_;
  /// The scale over the deviation.
  Scratch gain_;
};

}  // namespace

std::unique_ptr<Layer> norm_layer(NormParameters parameters, bool then_silu) {
  if (then_silu) return std::make_unique<Norm<true>>(std::move(parameters));
  return std::make_unique<Norm<false>>(std::move(parameters));
}

}  // namespace leanwatt::models::efficientnet

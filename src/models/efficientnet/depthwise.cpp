#include <algorithm>
#include <vector>

#include "models/common/vectors.h"
#include "models/efficientnet/layer.h"

namespace leanwatt::models::efficientnet {
namespace {

/// For each row of a result, the pairs of rows whose products, channel by channel, add up to it.
/// A depthwise convolution and both of its gradients are such sums, and they leave out the taps on
/// the padding, which on small maps are nearly all.
class Products {
 public:
  void reset(int64_t rows, int64_t channels) {
    terms_.assign(rows, {});
    channels_ = channels;
  }

  void add_term(int64_t row, int64_t a_row, int64_t b_row) {
    terms_[row].push_back(
        {static_cast<uint32_t>(a_row * channels_), static_cast<uint32_t>(b_row * channels_)});
  }

  template <bool add>
  void compute(const float* a, const float* b, float* result) const {
    vectorized([&]<int lanes> {
      for (const std::vector<Term>& terms : terms_) {
        int64_t done = 0;
        sum<add, lanes, 6>(terms, a, b, result, done);
        sum<add, lanes, 3>(terms, a, b, result, done);
        sum<add, lanes, 2>(terms, a, b, result, done);
        sum<add, lanes, 1>(terms, a, b, result, done);
        result += channels_;
      }
    });
  }

 private:
  struct Term {
    uint32_t a, b;
  };

  /// Takes the channels from `done` on, as long as they fill `vectors` registers.
  template <bool add, int lanes, int vectors>
  void sum(const std::vector<Term>& terms, const float* a, const float* b, float* result,
           int64_t& done) const {
    for (; done + vectors * lanes <= channels_; done += vectors * lanes) {
      Vector<lanes> sums[vectors];
#pragma GCC unroll 6
      for (int j = 0; j < vectors; ++j) {
        sums[j] = add ? load<lanes>(result + done + j * lanes) : Vector<lanes>{};
      }
      for (const Term term : terms) {
        const float *from_a = a + done + term.a, *from_b = b + done + term.b;
#pragma GCC unroll 6
        for (int j = 0; j < vectors; ++j) {
          sums[j] += load<lanes>(from_a + j * lanes) * load<lanes>(from_b + j * lanes);
        }
      }
#pragma GCC unroll 6
      for (int j = 0; j < vectors; ++j) store<lanes>(sums[j], result + done + j * lanes);
    }
  }

  std::vector<std::vector<Term>> terms_;
  int64_t channels_ = 0;
};

class Depthwise final : public Layer {
 public:
  Depthwise(Parameter weight, int64_t kernel, int64_t stride)
      : weight_(std::move(weight)), kernel_(kernel), stride_(stride) {}

  void backward(Learn learn) override {
    const int64_t channels = input_.channels, width = std::ssize(live_taps_) * channels;
    float* by_tap = gradient_memory(width + taps() * channels);
    sum_ranges(input_.images, work_an_image(), by_tap, width,
               [&](int64_t first, int64_t end, float* partial) {
                 for (int64_t i = first; i < end; ++i) {
                   to_taps_.compute<true>(input_.image(i), output_.image(i), partial);
                   to_inputs_.compute<false>(output_.image(i), by_tap_.data(), input_.image(i));
                 }
               });
    float* gradient = by_tap + width;
    std::fill_n(gradient, taps() * channels, 0.0F);
    for (const int64_t tap : live_taps_) {
      for (int64_t c = 0; c < channels; ++c) gradient[c * taps() + tap] = *by_tap++;
    }
    learn(weight_, gradient);
  }

 private:
  void compute(bool /*training*/) override {
    const int64_t channels = input_.channels;
    shape_output(strided(input_.side, stride_), channels);
    if (planned_side_ != input_.side) plan();
    float* by_tap = by_tap_.reserve(std::ssize(live_taps_) * channels);
    for (const int64_t tap : live_taps_) {
      for (int64_t c = 0; c < channels; ++c) *by_tap++ = weight_.values[c * taps() + tap];
    }
    for_ranges(input_.images, work_an_image(), [&](int64_t first, int64_t end) {
      for (int64_t i = first; i < end; ++i) {
        to_outputs_.compute<false>(input_.image(i), by_tap_.data(), output_.image(i));
      }
    });
  }

  void plan() {
    planned_side_ = input_.side;
    live_taps_.clear();
    to_outputs_.reset(output_.area(), input_.channels);
    to_inputs_.reset(input_.area(), input_.channels);
    for_each_tap(input_.side, kernel_, stride_, [&](int64_t, int64_t tap, int64_t) {
      if (!std::ranges::contains(live_taps_, tap)) live_taps_.push_back(tap);
    });
    to_taps_.reset(std::ssize(live_taps_), input_.channels);
    for_each_tap(input_.side, kernel_, stride_, [&](int64_t output, int64_t tap, int64_t input) {
      const int64_t live = std::ranges::find(live_taps_, tap) - live_taps_.begin();
      to_outputs_.add_term(output, input, live);
      to_inputs_.add_term(input, output, live);
      to_taps_.add_term(live, input, output);
    });
  }

  [[nodiscard]] int64_t taps() const { return kernel_ * kernel_; }
  [[nodiscard]] int64_t work_an_image() const {
    return (input_.area() + output_.area()) * input_.channels;
  }

  Parameter weight_;
  int64_t kernel_;
  int64_t stride_;
  int64_t planned_side_ = 0;
  /// The taps that ever meet the input, and their weights with one row a tap.
  std::vector<int64_t> live_taps_;
  Scratch by_tap_;
  Products to_outputs_, to_inputs_, to_taps_;
};

}  // namespace

std::unique_ptr<Layer> depthwise_layer(Parameter weight, int64_t kernel, int64_t stride) {
  return std::make_unique<Depthwise>(std::move(weight), kernel, stride);
}

}  // namespace leanwatt::models::efficientnet

#include "models/efficientnet/architecture.h"

#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

namespace leanwatt::models::efficientnet {
namespace {

using enum Step::Kind;

struct Stage {
  int64_t blocks, expansion, kernel, stride, outputs;
};

/// Table 1 of the paper.
constexpr std::array<Stage, 7> stages{{{1, 1, 3, 1, 16},
                                       {2, 6, 3, 2, 24},
                                       {2, 6, 5, 2, 40},
                                       {3, 6, 3, 2, 80},
                                       {3, 6, 5, 1, 112},
                                       {4, 6, 5, 2, 192},
                                       {1, 6, 3, 1, 320}}};

std::vector<Step> block(const std::string& prefix, const Stage& stage, int64_t inputs,
                        int64_t stride) {
  const int64_t wide = inputs * stage.expansion;
  const bool expands = wide != inputs;
  std::vector<Step> all;
  if (expands) {
    all.push_back({pointwise, prefix + "conv_pw", inputs, wide});
    all.push_back({norm_silu, prefix + "bn1", wide, wide});
  }
  all.push_back({depthwise, prefix + "conv_dw", wide, wide, stage.kernel, stride});
  all.push_back({norm_silu, prefix + (expands ? "bn2" : "bn1"), wide, wide});
  all.push_back({excite, prefix + "se", wide, inputs / 4});
  all.push_back({pointwise, prefix + (expands ? "conv_pwl" : "conv_pw"), wide, stage.outputs});
  all.push_back({norm, prefix + (expands ? "bn3" : "bn2"), stage.outputs, stage.outputs});
  return all;
}

std::vector<Step> b0() {
  int64_t channels = 32;
  std::vector<Step> all{{stem, "conv_stem", 3, channels, 3, 2},
                        {norm_silu, "bn1", channels, channels}};
  for (size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    all.append_range(block(fmt::format("blocks.{}.0.", i), stage, channels, stage.stride));
    channels = stage.outputs;
    for (int64_t j = 1; j < stage.blocks; ++j) {
      const std::string prefix = fmt::format("blocks.{}.{}.", i, j);
      all.push_back({.kind = residual, .inner = block(prefix, stage, channels, 1)});
    }
  }
  all.push_back({pointwise, "conv_head", channels, feature_count});
  all.push_back({norm_silu, "bn2", feature_count, feature_count});
  return all;
}

/// With the variance that He et al. (2015) give for the backward pass.
at::Tensor filters(int64_t outputs, int64_t inputs, int64_t kernel, int64_t reached,
                   Random& random) {
  const auto fan_out = static_cast<double>(reached * kernel * kernel);
  return random_uniform({outputs, inputs, kernel, kernel}, std::sqrt(6 / fan_out), random);
}

void add_weights(const Step& step, Weights& weights, Random& random) {
  const auto& [kind, name, inputs, outputs, kernel, stride, inner] = step;
  switch (kind) {
    case stem:
    case pointwise:
      weights[name + ".weight"] = filters(outputs, inputs, kernel, outputs, random);
      break;
    case depthwise:
      weights[name + ".weight"] = filters(outputs, 1, kernel, 1, random);
      break;
    case norm:
    case norm_silu:
      weights[name + ".weight"] = at::ones({outputs});
      weights[name + ".bias"] = at::zeros({outputs});
      weights[name + ".running_mean"] = at::zeros({outputs});
      weights[name + ".running_var"] = at::ones({outputs});
      break;
    case excite:
      weights[name + ".conv_reduce.weight"] = filters(outputs, inputs, 1, outputs, random);
      weights[name + ".conv_reduce.bias"] = at::zeros({outputs});
      weights[name + ".conv_expand.weight"] = filters(inputs, outputs, 1, inputs, random);
      weights[name + ".conv_expand.bias"] = at::zeros({inputs});
      break;
    case residual:
      for (const Step& part : inner) add_weights(part, weights, random);
      // A block that starts as the identity learns sooner (Goyal et al., 2017).
      weights.at(inner.back().name + ".weight").zero_();
      break;
  }
}

}  // namespace

const std::vector<Step>& steps() {
  static const std::vector<Step> all = b0();
  return all;
}

Weights first_weights(int64_t classes, Random& random) {
  Weights weights;
  add_classifier(weights, feature_count, classes, random);
  for (const Step& step : steps()) add_weights(step, weights, random);
  return weights;
}

}  // namespace leanwatt::models::efficientnet

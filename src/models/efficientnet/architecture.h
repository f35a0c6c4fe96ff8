#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/common/network.h"

namespace leanwatt::models::efficientnet {

inline constexpr int64_t feature_count = 1280;
inline constexpr double norm_epsilon = 1e-5;

/// One step of the network. Its weights are named `name` + ".weight" and so on, as in timm.
struct Step {
  enum class Kind {
    stem,       ///< a 3x3 convolution of stride 2
    pointwise,  ///< a 1x1 convolution
    depthwise,  ///< a convolution of each channel by itself
    norm,       ///< batch normalisation
    norm_silu,  ///< the same, then SiLU
    excite,     ///< squeeze and excitation
    residual,   ///< the input plus what the inner steps make of it
  };

  Kind kind;
  std::string name;
  int64_t inputs = 0;
  /// For `excite`, the channels that it squeezes to.
  int64_t outputs = 0;
  int64_t kernel = 1;
  int64_t stride = 1;
  std::vector<Step> inner;
};

/// From the image to the maps whose means are the features.
const std::vector<Step>& steps();

/// Untrained weights on the CPU, the classifier's included.
Weights first_weights(int64_t classes, Random& random);

/// Runs steps().
class Engine {
 public:
  virtual ~Engine() = default;
  /// The features of normalised `images`: count x side x side x 3, on the weights' device. Training
  /// normalises by the batch's means and variances, and leaves those in the weights "running_mean"
  /// and "running_var". Otherwise it normalises by what they hold.
  virtual at::Tensor forward(const at::Tensor& images, bool training) = 0;
  virtual void backward(const at::Tensor& slopes, const GradientSink& sink) = 0;
};

/// `weights` must outlive the engine.
std::unique_ptr<Engine> aten_engine(const Weights& weights);
std::unique_ptr<Engine> cpu_engine(const Weights& weights);

}  // namespace leanwatt::models::efficientnet

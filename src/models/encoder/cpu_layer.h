#pragma once

#include <c10/util/FunctionRef.h>

#include "models/common/views.h"
#include "models/encoder/pass.h"
#include "models/encoder/pretrained.h"

namespace leanwatt::models::encoder {

/// One layer at work on one pass, with the project's own kernels.
class CpuLayer {
 public:
  /// Applies a linear part of the layer: (part, input, output). They come in the order of Part.
  using Project = c10::function_ref<void(Part, const Matrix&, const Matrix&)>;
  /// Gives room for (rows, columns).
  using Allocate = c10::function_ref<Matrix(int64_t, int64_t)>;

  /// Layer `index` of the model. Its other arguments must outlive it.
  CpuLayer(const Config& config, const Layer& weights, int64_t index, const Pass& pass);

  /// The most floats that forward() allocates for each token.
  static int64_t floats_a_token(const Config& config, bool training);

  /// For training it needs `wide`, which has inner_width floats a token, and which layers may
  /// share. Without that it keeps nothing for backward(), and overwrites `input`.
  Matrix forward(const Matrix& input, Project project, Allocate allocate, float* wide = nullptr);

  /// Turns the slopes of the output, at the start of `slopes`, into those of the input. Adds to the
  /// gradients of the weights. It spoils what forward() kept.
  void backward(float* slopes);

 private:
  const Config* config_;
  const Layer* weights_;
  const Pass* pass_;
  bool first_only_;
  Dropout dropout_;
  /// `wanted_` is the rows of the input that have a row in the output.
  Matrix input_, wanted_, context_, middle_, active_, spreads_;
  /// What each linear part gives.
  std::array<Matrix, part_count> outputs_;

  [[nodiscard]] auto attention() const;
  [[nodiscard]] auto norm(Part part) const;
};

}  // namespace leanwatt::models::encoder

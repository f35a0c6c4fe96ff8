#pragma once

#include <ATen/core/Tensor.h>

#include <array>

#include "data/examples.h"
#include "models/common/schedule.h"

namespace leanwatt::models::efficientnet {

/// What red, green and blue are normalised by, on a scale from 0 to 1.
struct Colours {
  std::array<double, 3> mean{};
  std::array<double, 3> deviation{};
};

/// Those of the images in `sample`.
Colours measure_colours(const data::Images& images, const Batch& sample);

/// A batch as count x side x side x 3 normalised floats, on the CPU. Throws what reading throws.
at::Tensor normalised(const data::Images& images, const Batch& batch, const Colours& colours);

}  // namespace leanwatt::models::efficientnet

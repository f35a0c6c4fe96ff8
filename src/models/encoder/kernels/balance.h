#pragma once

#include <span>
#include <vector>

#include "models/common/matrix.h"

namespace leanwatt::models::encoder {

/// A factor for each feature of an input that all of `weights` take. The input is multiplied by it
/// and the weights divided, so that what is huge on one side is shared by both before they are
/// rounded. This is SmoothQuant (Xiao et al., 2023). `sample` of the input may have no rows.
std::vector<float> balancing_factors(const Matrix& sample, std::span<const Matrix> weights);

}  // namespace leanwatt::models::encoder

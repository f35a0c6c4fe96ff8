#pragma once

#include "models/classifier.h"
#include "models/encoder/config.h"

namespace leanwatt::models::encoder {

/// `given`, with defaults that suit the model and the number of examples. Throws UsageError.
Recipe complete_recipe(const Recipe& given, const Config& config, size_t examples);

}  // namespace leanwatt::models::encoder

#pragma once

#include <string_view>

#include "models/classifier.h"

namespace leanwatt::jobs {

/// "adam", "rmsprop" or "sgd", in any letter case. Throws UsageError.
models::OptimizerKind parse_optimizer(std::string_view name);
std::string optimizer_name(models::OptimizerKind kind);

/// "auto", "cpu" or "cuda". Throws UsageError.
models::Device parse_device(std::string_view name);

}  // namespace leanwatt::jobs

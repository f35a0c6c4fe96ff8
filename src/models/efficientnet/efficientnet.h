#pragma once

#include <filesystem>
#include <memory>

#include "models/classifier.h"

namespace leanwatt::models {

/// EfficientNet-B0 (Tan and Le, 2019) for images of the task's size, from scratch or from
/// Recipe::weights. The recipe may also set epochs, batch_size, lr, optimizer, dropout and l2.
std::unique_ptr<Trainer> start_efficientnet(const Task& task, const Recipe& given);

/// A saved model whose "model_type" is "efficientnet-b0".
std::unique_ptr<Predictor> load_efficientnet(const std::filesystem::path& folder,
                                             const PredictOptions& options);

}  // namespace leanwatt::models

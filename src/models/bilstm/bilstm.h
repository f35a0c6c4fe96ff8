#pragma once

#include <filesystem>
#include <memory>

#include "models/classifier.h"

namespace leanwatt::models {

/// A bidirectional LSTM over the words of the task's texts, from scratch. The recipe may set
/// everything but `weights`. It can restore the checkpoint of any recipe for the same texts.
std::unique_ptr<Trainer> start_bilstm(const Task& task, const Recipe& given);

/// A saved model whose "model_type" is "bilstm".
std::unique_ptr<Predictor> load_bilstm(const std::filesystem::path& folder,
                                       const PredictOptions& options);

}  // namespace leanwatt::models

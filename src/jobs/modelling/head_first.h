#pragma once

#include "models/encoder/encoder.h"

namespace leanwatt::jobs {

/// As start_encoder(), with the head already fitted to the pretrained layers. That costs a fifth of
/// an epoch, and training then starts from a classifier that works, however few its steps.
std::unique_ptr<models::EncoderTrainer> start_head_first(const std::string& model,
                                                         const models::Task& task,
                                                         const models::Recipe& recipe);

}  // namespace leanwatt::jobs

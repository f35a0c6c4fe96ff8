#pragma once

#include "models/encoder/encoder.h"

namespace leanwatt::jobs {

/// As start_encoder(), for a training of few steps: the head is already fitted to the pretrained
/// layers, which costs a fifth of an epoch, and the default rate is twice the usual.
std::unique_ptr<models::EncoderTrainer> start_head_first(const std::string& model,
                                                         const models::Task& task,
                                                         const models::Recipe& recipe);

}  // namespace leanwatt::jobs

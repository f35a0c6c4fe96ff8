#pragma once

#include "models/encoder/encoder.h"

namespace leanwatt::jobs {

/// Enough for about 300 steps, but from 2 to 5. A head that is fitted first leaves little for more
/// to do.
int head_first_epochs(size_t examples);

/// As start_encoder(), for a training of few steps: the head is already fitted to the pretrained
/// layers, which costs a fifth of an epoch, and the defaults are twice the usual rate and
/// head_first_epochs().
std::unique_ptr<models::EncoderTrainer> start_head_first(const std::string& model,
                                                         const models::Task& task,
                                                         const models::Recipe& recipe);

}  // namespace leanwatt::jobs

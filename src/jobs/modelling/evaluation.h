#pragma once

#include <span>

#include "core/json.h"
#include "models/classifier.h"
#include "stats/scorer.h"

namespace leanwatt::jobs {

/// How a model does on labelled examples.
struct Evaluation {
  stats::Scorer scores;
  /// The mean cross-entropy. NaN if the model's answers are not numbers.
  double loss = 0;
};

/// The index of the highest probability.
size_t likeliest(std::span<const float> probabilities);

Evaluation evaluate(models::Predictor& model, const data::Examples& examples);

/// Whether the model does no better than guessing on a sample of what it was trained on.
bool has_collapsed(models::Predictor& model, const data::Examples& training);

/// `examples`, `accuracy` and `f1`, which is macro.
Json to_json(const stats::Scorer& scores);

}  // namespace leanwatt::jobs

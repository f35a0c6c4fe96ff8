#include "models/encoder/defaults.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "models/common/network_trainer.h"
#include "models/common/recipe.h"

namespace leanwatt::models::encoder {
namespace {

/// A wide model is thrown off by a rate that a narrow one needs.
double usual_rate(const Config& config) {
  if (config.width <= 512) return 1e-4;
  if (config.width > 768) return 1e-5;
  return config.layers <= 6 ? 5e-5 : 2e-5;
}

}  // namespace

Recipe complete_recipe(const Recipe& given, const Config& config, size_t examples) {
  const int longest = static_cast<int>(config.longest_text());
  const Recipe defaults{
      .epochs = 1,
      .batch_size = examples < 4000 ? 16 : 32,
      .lr = usual_rate(config) * (given.optimizer == OptimizerKind::sgd ? 100 : 1),
      .optimizer = OptimizerKind::adam,
      .dropout = config.dropout,
      .l2 = 0.01,
      .max_length = std::min(longest, 256)};
  Recipe recipe = models::complete_recipe(given, defaults, "an encoder");
  // Fine-tuning on a small set is unstable mostly because it takes too few steps.
  if (!given.epochs) recipe.epochs = default_epochs(examples, *recipe.batch_size, 3, 200, 20);
  if (*recipe.max_length < 3 || *recipe.max_length > longest) {
    throw UsageError("--max-length is {}, but must be from 3 to {} for this model.",
                     *recipe.max_length, longest);
  }
  return recipe;
}

}  // namespace leanwatt::models::encoder

#include "jobs/modelling/head_first.h"

#include <algorithm>
#include <ranges>

#include "active/linear_head.h"

namespace leanwatt::jobs {

int head_first_epochs(size_t examples) {
  constexpr size_t texts_to_see = 4800;
  return static_cast<int>(std::clamp<size_t>((texts_to_see + examples - 1) / examples, 2, 5));
}

std::unique_ptr<models::EncoderTrainer> start_head_first(const std::string& model,
                                                         const models::Task& task,
                                                         const models::Recipe& recipe) {
  models::Recipe bolder = recipe;
  if (!recipe.lr) bolder.lr = 2 * models::encoder_rate(model, recipe);
  if (!recipe.epochs) bolder.epochs = head_first_epochs(task.examples->size());
  auto trainer = models::start_encoder(model, task, bolder);
  trainer->fit_head([&](std::span<const float> features, size_t width) {
    std::vector<active::Features> rows;
    for (const auto row : features | std::views::chunk(width)) rows.push_back({.vector = row});
    const active::LinearHead head(rows, task.examples->labels, task.classes.size(), false);
    return models::LinearMap{head.weights(), head.biases()};
  });
  return trainer;
}

}  // namespace leanwatt::jobs

#include "jobs/modelling/plan.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "data/unicode.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/trained.h"

namespace leanwatt::jobs {
namespace {

struct DefaultSpace {
  std::vector<std::string> params;
  Json start;

  void range(const std::string& name, std::string_view scale, double low, double high,
             double usual) {
    params.push_back(fmt::format("{}={}:{:g}:{:g}", name, scale, low, high));
    start[name] = fmt::format("{:g}", std::clamp(usual, low, high));
  }

  void list(const std::string& name, const std::vector<int>& values, int usual) {
    params.push_back(fmt::format("{}={}", name, fmt::join(values, ",")));
    const auto distance = [&](int value) { return std::abs(value - usual); };
    start[name] = std::to_string(std::ranges::min(values, {}, distance));
  }
};

size_t mean_words(std::span<const std::string> texts) {
  size_t words = 0;
  for (const std::string& text : texts) words += data::count_words(text);
  return words / texts.size();
}

/// The rates lie around the model's own, which depends on its size, optimiser and first weights.
DefaultSpace default_space(const Lesson& lesson, const models::Recipe& usual) {
  constexpr double highest_rate = 10;
  const Family family = family_of(lesson.model);
  const double lr = *usual.lr;
  const double reach = family == Family::encoder ? 4 : 8;
  DefaultSpace space;
  space.range("lr", "log", lr / reach, std::min(lr * reach / 2, highest_rate), lr);
  if (family == Family::encoder) {
    space.list("batch_size", {8, 16, 32}, *usual.batch_size);
    space.range("dropout", "float", 0, 0.2, *usual.dropout);
    space.range("l2", "log", 1e-3, 0.1, *usual.l2);
  } else if (family == Family::bilstm) {
    space.list("batch_size", {16, 32, 64, 128}, *usual.batch_size);
    space.range("dropout", "float", 0, 0.6, *usual.dropout);
    space.range("l2", "log", 1e-8, 1e-4, *usual.l2);
    space.list("vocabulary_size", {5000, 10'000, 20'000, 40'000}, *usual.vocabulary_size);
  } else {
    const int least = lesson.training.images->side() <= 64 ? 32 : 8;
    space.list("batch_size", {least, 2 * least, 4 * least}, *usual.batch_size);
    space.range("dropout", "float", 0, 0.5, *usual.dropout);
    space.range("l2", "log", 1e-6, 1e-3, *usual.l2);
  }
  if (const int most = usual.max_length.value_or(0);
      most >= 64 && mean_words(lesson.training.texts) > 64) {
    space.list("max_length", {most / 4, most / 2, most}, most);
  }
  return space;
}

bool is_imbalanced(const Lesson& lesson) {
  std::vector<size_t> counts(lesson.classes.size());
  for (const int label : lesson.training.labels) ++counts[label];
  const auto [least, most] = std::ranges::minmax(counts);
  return most > 3 * least;
}

}  // namespace

Lesson prepare_for_tuning(const TrainOptions& options, Watcher& watcher) {
  Lesson lesson = prepare_lesson(options, watcher);
  if (lesson.validation.size() > 0) return lesson;
  throw UsageError(
      "Tuning needs examples to validate on, but none of {} are held out. Give --validation, or a "
      "larger --validation-share.",
      options.data.string());
}

Json plan_study(const TrainOptions& options, const std::optional<std::filesystem::path>& out,
                Watcher& watcher) {
  constexpr int fewest_epochs = 3;
  if (out) PendingModel::check(*out);
  const Lesson lesson = prepare_for_tuning(options, watcher);
  const models::Recipe recipe = start_model(lesson.model, lesson.task(), options.recipe)->recipe();
  const DefaultSpace space = default_space(lesson, recipe);
  return {{"params", space.params},
          {"start", space.start},
          {"max_epochs", options.recipe.epochs.value_or(std::max(*recipe.epochs, fewest_epochs))},
          {"metric", is_imbalanced(lesson) ? "f1" : "accuracy"},
          {"training_type", training_type(lesson.model, recipe)}};
}

}  // namespace leanwatt::jobs

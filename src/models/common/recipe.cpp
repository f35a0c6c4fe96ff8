#include "models/common/recipe.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace leanwatt::models {
namespace {

template <typename T>
void check_range(std::string_view option, std::optional<T> value, T low, T high) {
  if (value && !(*value >= low && *value <= high)) {
    throw UsageError("{} is {}, but must be from {} to {}.", option, *value, low, high);
  }
}

}  // namespace

Recipe complete_recipe(const Recipe& given, const Recipe& defaults, std::string_view model) {
  Recipe recipe = given;
  const auto fill = [&](std::string_view option, auto Recipe::* field) {
    if (!(recipe.*field)) {
      recipe.*field = defaults.*field;
    } else if (!(defaults.*field)) {
      throw UsageError("{} does not apply to {}. Leave it out.", option, model);
    }
  };
  fill("--epochs", &Recipe::epochs);
  fill("--batch-size", &Recipe::batch_size);
  fill("--lr", &Recipe::lr);
  fill("--optimizer", &Recipe::optimizer);
  fill("--dropout", &Recipe::dropout);
  fill("--l1", &Recipe::l1);
  fill("--l2", &Recipe::l2);
  fill("--vocabulary-size", &Recipe::vocabulary_size);
  fill("--max-length", &Recipe::max_length);
  fill("--weights", &Recipe::weights);

  check_range("--epochs", recipe.epochs, 1, 100'000);
  check_range("--batch-size", recipe.batch_size, 1, 65'536);
  check_range("--lr", recipe.lr, 1e-10, 10.0);
  check_range("--dropout", recipe.dropout, 0.0, 0.99);
  check_range("--l1", recipe.l1, 0.0, 1.0);
  check_range("--l2", recipe.l2, 0.0, 1.0);
  check_range("--vocabulary-size", recipe.vocabulary_size, 2, 10'000'000);
  check_range("--max-length", recipe.max_length, 1, 65'536);
  return recipe;
}

void check_input(const data::Examples& examples, Input input, std::string_view model) {
  if (input == Input::texts && examples.images) {
    throw UsageError("{} takes texts, not images. Give it a table, or use efficientnet-b0.", model);
  }
  if (input == Input::images && !examples.texts.empty()) {
    throw UsageError("{} takes images, not texts. Give it a folder of images, or use a text model.",
                     model);
  }
}

void check_task(const Task& task, Input input, std::string_view model) {
  const data::Examples& examples = *task.examples;
  check_input(examples, input, model);
  if (examples.size() == 0) throw UsageError("There are no examples to train {} on.", model);
  if (task.classes.size() < 2) {
    throw UsageError("Training needs two classes or more, but the data has {}.",
                     task.classes.size());
  }
  const auto is_class = [&](int label) { return label >= 0 && label < std::ssize(task.classes); };
  if (examples.labels.size() != examples.size() ||
      !std::ranges::all_of(examples.labels, is_class)) {
    throw Error("Every example to train on needs the label of one of the classes.");
  }
}

}  // namespace leanwatt::models

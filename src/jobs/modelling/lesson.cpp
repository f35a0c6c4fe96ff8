#include "jobs/modelling/lesson.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "data/unicode.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/holdout.h"
#include "jobs/modelling/labelled.h"

namespace leanwatt::jobs {
namespace {

using data::Part;
using Items = std::vector<Labelled>;

void check_options(const TrainOptions& options) {
  constexpr int largest_side = 2048;
  const auto share = options.validation_share;
  if (share && options.validation) {
    throw UsageError("Give only one of --validation and --validation-share.");
  }
  if (share && (std::isnan(*share) || *share < 0 || *share >= 1)) {
    throw UsageError("--validation-share {}: it must be at least 0 and below 1, such as 0.2.",
                     *share);
  }
  if (const int side = options.image_size.value_or(1); side < 1 || side > largest_side) {
    throw UsageError("--image-size {}: it must be from 1 to {} pixels.", side, largest_side);
  }
}

/// Empty for texts if the user named none, as their language decides.
std::string choose_model(const TrainOptions& options, bool has_images) {
  const std::string data = options.data.string();
  if (options.image_size && !has_images) {
    throw UsageError("{} holds texts, so leave --image-size out.", data);
  }
  if (!options.model) return std::string(has_images ? efficientnet_name : "");
  if (has_images == (family_of(*options.model) == Family::efficientnet)) return *options.model;
  if (has_images) {
    throw UsageError("{} holds images, but {} takes texts. Use --model {}.", data, *options.model,
                     efficientnet_name);
  }
  throw UsageError("{} holds texts, but {} takes images. Use --model {}, or an encoder such as {}.",
                   data, *options.model, bilstm_name, default_encoder);
}

/// Moves the items of one part out of `items`.
Items take(Items& items, Part part) {
  const auto taken = std::ranges::stable_partition(items, [&](auto& i) { return i.part != part; });
  Items result(std::make_move_iterator(taken.begin()), std::make_move_iterator(taken.end()));
  items.erase(taken.begin(), taken.end());
  return result;
}

Items split_off(const data::Dataset& dataset, Items& training, const data::ClassIndex& classes,
                const TrainOptions& options) {
  const auto share = options.validation_share;
  const size_t wanted = share ? std::lround(*share * static_cast<double>(training.size()))
                              : usual_holdout(training.size());
  if (wanted == 0) return {};
  std::vector<int> labels;
  for (const Labelled& item : training) labels.push_back(classes.find(item.label));
  const auto held = hold_out(labels, fingerprints(dataset, training), wanted, options.recipe.seed);
  for (size_t i = 0; i < held.size(); ++i) {
    if (held[i]) training[i].part = Part::validation;
  }
  return take(training, Part::validation);
}

void drop_unknown(const data::Dataset& dataset, Items& validation, const data::ClassIndex& classes,
                  Watcher& watcher) {
  const auto is_unknown = [&](const Labelled& item) { return classes.find(item.label) < 0; };
  const auto first = std::ranges::find_if(validation, is_unknown);
  if (first == validation.end()) return;
  const std::string example = data::excerpt(first->label);
  const size_t dropped = std::erase_if(validation, is_unknown);
  if (validation.empty()) {
    throw UsageError("{}: no label to validate on, such as {}, is among those to train on.",
                     dataset.path().string(), example);
  }
  watcher.note(
      fmt::format("{}: Left out {} whose class, such as {}, is not among those to train on.",
                  dataset.path().string(), data::counted(dropped, "validation example"), example));
}

/// A mistyped label makes a class of its own.
void note_strays(std::span<const std::string> names, const Items& training,
                 const data::ClassIndex& classes, Watcher& watcher) {
  constexpr size_t most_named = 5;
  std::vector<size_t> counts(names.size());
  for (const Labelled& item : training) ++counts[classes.find(item.label)];
  std::vector<std::string> strays;
  for (size_t i = 0; i < names.size() && strays.size() < most_named; ++i) {
    const bool is_stray = counts[i] <= 2 && 10 * counts[i] * names.size() <= training.size();
    if (is_stray) strays.push_back(data::excerpt(names[i]));
  }
  if (strays.empty()) return;
  watcher.note(fmt::format(
      "Too few examples to learn from have the label {}. If it is mistyped, correct it, or leave "
      "its rows out with --missing.",
      fmt::join(strays, " or ")));
}

}  // namespace

Lesson prepare_lesson(const TrainOptions& options, Watcher& watcher) {
  check_options(options);
  const data::Dataset dataset(options.data, options.table);
  Lesson lesson{choose_model(options, dataset.images() != nullptr)};
  Items rest = read_labelled(dataset, watcher);
  Items training = take(rest, Part::training);
  lesson.classes = class_names(dataset, training);
  const data::ClassIndex classes(lesson.classes);
  if (lesson.classes.size() > 20 && lesson.classes.size() * 2 > training.size()) {
    watcher.note(fmt::format("{} examples have {} different labels. Are these really the classes?",
                             training.size(), lesson.classes.size()));
  } else {
    note_strays(lesson.classes, training, classes, watcher);
  }
  if (!dataset.images()) {
    for (const data::Column& column : dataset.table().columns)
      lesson.columns.push_back(column.name);
    lesson.text_columns = dataset.roles().text_columns();
  }

  std::optional<data::Dataset> other;
  Items validation;
  if (options.validation) {
    other.emplace(*options.validation, options.table);
    if (!other->images() != !dataset.images()) {
      throw UsageError("--validation {}: it must hold {}, as {} does.", other->path().string(),
                       dataset.images() ? "images" : "texts", dataset.path().string());
    }
    other->follow(options.table, lesson.columns, lesson.text_columns);
    validation = read_labelled(*other, watcher);
  } else {
    if (!options.validation_share) validation = take(rest, Part::validation);
    if (validation.empty()) validation = split_off(dataset, training, classes, options);
  }
  if (!rest.empty()) {
    watcher.note(fmt::format("{}: Left out {} of the test or validation part.",
                             dataset.path().string(), data::counted(rest.size(), "image")));
  }
  const data::Dataset& validated = other ? *other : dataset;
  drop_unknown(validated, validation, classes, watcher);

  const int side = options.image_size || !dataset.images()
                       ? options.image_size.value_or(0)
                       : usual_side(*dataset.images(), training);
  lesson.training = to_examples(dataset, std::move(training), classes, side);
  lesson.validation = to_examples(validated, std::move(validation), classes, side);
  if (!options.model && !dataset.images()) {
    lesson.model = encoder_for(lesson.training.texts);
    watcher.note(default_encoder_note(lesson.model));
  }
  return lesson;
}

}  // namespace leanwatt::jobs

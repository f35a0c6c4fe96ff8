#include "jobs/modelling/trial.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"
#include "data/unicode.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/train.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// The most work that a study loses when it is killed, apart from the epoch under way.
constexpr std::chrono::minutes between_checkpoints{1};

Lesson prepare_with_validation(const TrainOptions& options, Watcher& watcher) {
  Lesson lesson = prepare_lesson(options, watcher);
  if (lesson.validation.size() > 0) return lesson;
  throw UsageError(
      "Tuning needs examples to validate on, but none of {} are held out. Give --validation, or a "
      "larger --validation-share.",
      options.data.string());
}

size_t mean_words(std::span<const std::string> texts) {
  size_t words = 0;
  for (const std::string& text : texts) words += data::count_words(text);
  return words / texts.size();
}

/// Around the model's own rate, which depends on its size, its optimiser and its first weights.
std::vector<std::string> default_space(const Lesson& lesson, double lr) {
  const Family family = family_of(lesson.model);
  const double reach = family == Family::encoder ? 4 : 8;
  std::vector<std::string> space{fmt::format("lr=log:{:.2g}:{:.2g}", lr / reach, lr * reach / 2)};
  if (family == Family::encoder) {
    space.insert(space.end(), {"batch_size=8,16,32", "dropout=float:0:0.2", "l2=log:1e-3:0.1"});
  } else if (family == Family::bilstm) {
    space.insert(space.end(), {"batch_size=16,32,64,128", "dropout=float:0:0.6", "l2=log:1e-8:1e-4",
                               "vocabulary_size=5000,10000,20000,40000"});
  } else {
    const bool is_small = lesson.training.images->side() <= 64;
    space.insert(space.end(), {is_small ? "batch_size=32,64,128" : "batch_size=8,16,32",
                               "dropout=float:0:0.5", "l2=log:1e-6:1e-3"});
  }
  if (family != Family::efficientnet && mean_words(lesson.training.texts) > 64) {
    space.emplace_back("max_length=64,128,256");
  }
  return space;
}

bool is_imbalanced(const Lesson& lesson) {
  std::vector<size_t> counts(lesson.classes.size());
  for (const int label : lesson.training.labels) ++counts[label];
  const auto [least, most] = std::ranges::minmax(counts);
  return most > 3 * least;
}

/// The epoch is in the name, so that one rename stores both.
fs::path checkpoint_file(const fs::path& folder, int epoch) {
  return folder / fmt::format("{}.checkpoint", epoch);
}

/// 0 if there is no checkpoint.
int saved_epoch(const fs::path& folder) {
  int latest = 0;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (entry.path().extension() != ".checkpoint") continue;
    const double epoch = parse_number(entry.path().stem().string()).value_or(0);
    if (epoch > latest && epoch < 1e9) latest = static_cast<int>(epoch);
  }
  return latest;
}

void save_checkpoint(models::Trainer& trainer, const fs::path& folder, int epoch) {
  fs::create_directories(folder);
  const int earlier = saved_epoch(folder);
  trainer.save_checkpoint(folder / "unfinished");
  fs::rename(folder / "unfinished", checkpoint_file(folder, epoch));
  fs::remove(checkpoint_file(folder, earlier));
}

}  // namespace

Json plan_study(const TrainOptions& options, const std::optional<fs::path>& out, Watcher& watcher) {
  constexpr int fewest_epochs = 3;
  if (out) PendingModel::check(*out);
  const Lesson lesson = prepare_with_validation(options, watcher);
  const models::Recipe recipe = start_model(lesson.model, lesson.task(), options.recipe)->recipe();
  return {{"params", default_space(lesson, *recipe.lr)},
          {"max_epochs", options.recipe.epochs.value_or(std::max(*recipe.epochs, fewest_epochs))},
          {"metric", is_imbalanced(lesson) ? "f1" : "accuracy"},
          {"training_type", training_type(lesson.model, recipe)}};
}

void run_trial(const TrainOptions& options, const Stretch& stretch, Watcher& watcher) {
  const Lesson lesson = prepare_with_validation(options, watcher);
  const auto trainer = start_model(lesson.model, lesson.task(), options.recipe);
  Trained trained{lesson.model, lesson.classes, lesson.training.size(), trainer->recipe()};
  const int epochs = *trained.recipe.epochs;
  if (stretch.until < 1 || stretch.until > epochs) {
    throw UsageError("--until {}: it must be from 1 to --epochs, {}.", stretch.until, epochs);
  }
  const int start = saved_epoch(stretch.checkpoint);
  if (start > 0) trainer->load_checkpoint(checkpoint_file(stretch.checkpoint, start));
  if (start >= stretch.until) {
    trained.kept = {start, NAN, evaluate(*trainer, lesson.validation)};
    watcher.finished(trained.kept, epochs);
  }
  auto saved = Clock::now();
  for (int number = start + 1; number <= stretch.until; ++number) {
    trained.kept = run_epoch(*trainer, number, lesson, watcher);
    if (!trained.kept.validation) {
      throw Error("Training diverged in epoch {} with --lr {:.3g}.", number, *trained.recipe.lr);
    }
    const bool is_due = number == stretch.until || Clock::now() - saved > between_checkpoints;
    if (is_due && !stretch.out) {
      save_checkpoint(*trainer, stretch.checkpoint, number);
      saved = Clock::now();
    }
    watcher.finished(trained.kept, epochs);
  }
  if (!stretch.out) return;
  trained.collapsed = has_collapsed(*trainer, lesson.training);
  if (trained.collapsed) watcher.note("The best model collapsed: it does no better than guessing.");
  watcher.progress("saving", 1);
  PendingModel pending(*stretch.out);
  trainer->save(pending.folder());
  publish(pending, trained, lesson);
}

}  // namespace leanwatt::jobs

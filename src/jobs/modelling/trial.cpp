#include "jobs/modelling/trial.h"

#include <chrono>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/plan.h"
#include "jobs/modelling/train.h"
#include "models/weights/safetensors.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// The most work that a study loses when it is killed, apart from the epoch under way.
constexpr std::chrono::minutes between_checkpoints{1};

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

/// As saved_epoch(), once those that are cut short, as by a power cut, are removed.
int usable_epoch(const fs::path& folder, Watcher& watcher) {
  while (const int epoch = saved_epoch(folder)) {
    try {
      const models::Safetensors whole(checkpoint_file(folder, epoch));
      return epoch;
    } catch (const UsageError&) {
      if (!fs::remove(checkpoint_file(folder, epoch))) throw;
      watcher.note(fmt::format("{} is damaged, so its epochs are trained again.",
                               checkpoint_file(folder, epoch).string()));
    }
  }
  return 0;
}

void save_checkpoint(models::Trainer& trainer, const fs::path& folder, int epoch) {
  fs::create_directories(folder);
  const int earlier = saved_epoch(folder);
  trainer.save_checkpoint(folder / "unfinished");
  fs::rename(folder / "unfinished", checkpoint_file(folder, epoch));
  fs::remove(checkpoint_file(folder, earlier));
}

}  // namespace

void run_trial(const TrainOptions& options, const Stretch& stretch, Watcher& watcher) {
  const Lesson lesson = prepare_for_tuning(options, watcher);
  const auto trainer = start_model(lesson.model, lesson.task(), options.recipe);
  Trained trained{lesson.model, lesson.classes, lesson.training.size(), trainer->recipe()};
  const int epochs = *trained.recipe.epochs;
  if (stretch.until < 1 || stretch.until > epochs) {
    throw UsageError("--until {}: it must be from 1 to --epochs, {}.", stretch.until, epochs);
  }
  const int start = usable_epoch(stretch.checkpoint, watcher);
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
  const stats::Scorer& scores = trained.kept.validation->scores;
  watcher.note(fmt::format("Saved the pick in {}: validation accuracy {:.4f}, macro F1 {:.4f}.",
                           stretch.out->string(), scores.accuracy(), scores.macro_f1()));
}

}  // namespace leanwatt::jobs

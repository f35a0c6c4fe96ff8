#include "jobs/modelling/train.h"

#include <cmath>

#include "core/error.h"
#include "jobs/measure/reached.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/head_first.h"

namespace leanwatt::jobs {
namespace {

bool is_better(const Epoch& one, const Epoch& other, double standard_errors) {
  if (!one.validation || !other.validation) return false;
  const stats::Scorer& a = one.validation->scores;
  const stats::Scorer& b = other.validation->scores;
  // F1 too, or always naming the largest class could pass for the best epoch.
  const double margin = standard_errors * a.accuracy_error();
  return a.accuracy() > b.accuracy() + margin && a.macro_f1() > b.macro_f1();
}

/// Whether validation alone rules a collapse out, which saves predicting the training examples.
bool has_clearly_learnt(const Epoch& epoch) {
  if (!epoch.validation) return false;
  const stats::Scorer& scores = epoch.validation->scores;
  return scores.skill() > 8 * scores.accuracy_error() + 0.05;
}

std::unique_ptr<models::Trainer> start(const Lesson& lesson, const models::Recipe& recipe) {
  if (lesson.fits_head_first) return start_head_first(lesson.model, lesson.task(), recipe);
  return start_model(lesson.model, lesson.task(), recipe);
}

/// One run through the schedule. Nothing is kept, and `kept.number` is 0, if it diverged before it
/// had learnt anything.
Trained attempt(models::Trainer& trainer, const Lesson& lesson, const PendingModel& pending,
                Watcher& watcher, std::optional<int> until) {
  Trained trained{lesson.model, lesson.classes, lesson.training.size(), trainer.recipe()};
  Epoch& kept = trained.kept;
  const int epochs = *trained.recipe.epochs;
  const int last = until.value_or(epochs);
  if (last < 1 || last > epochs) {
    throw UsageError("--until {}: it must be from 1 to --epochs, {}.", last, epochs);
  }
  for (int number = 1; number <= last; ++number) {
    const Epoch epoch = run_epoch(trainer, number, lesson, watcher);
    if (std::isnan(epoch.loss)) {
      watcher.note(fmt::format("Training diverged in epoch {}: its loss is not a number.", number));
      break;
    }
    watcher.finished(epoch, epochs);
    trained.history.push_back(epoch);
    const bool is_kept = number == last ? !is_better(kept, epoch, 2)
                                        : has_clearly_learnt(epoch) &&
                                              (kept.number == 0 || is_better(epoch, kept, 0));
    if (!is_kept) continue;
    trainer.save(pending.folder());
    kept = epoch;
  }
  trained.collapsed =
      kept.number == 0 || (!has_clearly_learnt(kept) && has_collapsed(trainer, lesson.training));
  return trained;
}

}  // namespace

Epoch run_epoch(models::Trainer& trainer, int number, const Lesson& lesson, Watcher& watcher) {
  const std::string stage = fmt::format("epoch {}/{}", number, *trainer.recipe().epochs);
  const double loss =
      trainer.train_epoch(number, [&](double share) { watcher.progress(stage, share); });
  if (!std::isfinite(loss)) return {number, NAN};
  if (lesson.validation.size() == 0) return {number, loss};
  const Evaluation validation = evaluate(trainer, lesson.validation);
  return std::isnan(validation.loss) ? Epoch{number, NAN} : Epoch{number, loss, validation};
}

Trained train(const TrainOptions& options, const std::filesystem::path& out, Meter& meter,
              Watcher& watcher, std::optional<int> until) {
  PendingModel::check(out);
  return train(prepare_lesson(options, watcher), options.recipe, out, meter, watcher, until);
}

Trained train(const Lesson& lesson, const models::Recipe& recipe, const std::filesystem::path& out,
              Meter& meter, Watcher& watcher, std::optional<int> until) {
  auto trainer = start(lesson, recipe);
  watcher.progress("starting", 0);
  PendingModel pending(out);
  Trained trained = attempt(*trainer, lesson, pending, watcher, until);

  // A short schedule that the user asked for explains a collapse better than the rate does.
  const bool diverged = trained.kept.number == 0;
  if (!recipe.lr && (diverged || (trained.collapsed && !recipe.epochs && !until))) {
    models::Recipe gentler = recipe;
    gentler.lr = *trained.recipe.lr / 3;
    ++gentler.seed;
    watcher.note(fmt::format("Training collapsed. Starting again with --lr {:.3g}.", *gentler.lr));
    trainer.reset();
    trainer = start(lesson, gentler);
    trained = attempt(*trainer, lesson, pending, watcher, until);
  }
  if (trained.kept.number == 0) {
    throw Error("Training collapsed with --lr {:.3g}, so nothing was saved. Try a tenth of that.",
                *trained.recipe.lr);
  }
  watcher.progress("saving", 1);
  const auto f1 = [](const Evaluation& validation) { return validation.scores.macro_f1(); };
  record_reached(meter, {trained.examples, trained.kept.validation.transform(f1)});
  trained.bill = meter.stop();
  publish(pending, trained, lesson);
  return trained;
}

}  // namespace leanwatt::jobs

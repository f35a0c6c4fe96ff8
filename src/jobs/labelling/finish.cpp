#include "jobs/labelling/finish.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/digest.h"
#include "core/error.h"
#include "data/unicode.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/train.h"

namespace leanwatt::jobs::labelling {
namespace {

std::string origin_of(const Project& project) { return format_id(digest(project.name())); }

/// The folder of this labelling's earlier model, or else a new one.
std::filesystem::path usual_folder(const Project& project) {
  return numbered_name(stem_of(project.options()) + "-model", "", [&](const std::string& name) {
    return std::filesystem::exists(name) &&
           read_manifest(name).value("origin", "") != origin_of(project);
  });
}

/// The model knows only the classes that have a label to learn from. `taught` gets their numbers.
Lesson lesson_of(const Project& project, const Labels& labels, std::vector<int>& taught,
                 std::vector<std::string>& notes) {
  const std::vector<active::Example> training = labels.book.training();
  for (int label = 0; label < std::ssize(labels.classes.all()); ++label) {
    if (std::ranges::contains(training, label, &active::Example::label)) {
      taught.push_back(label);
    } else if (!labels.classes.all()[label].removed) {
      notes.push_back(fmt::format("{} has no label to learn from, so the model never predicts it.",
                                  data::excerpt(labels.classes.name(label))));
    }
  }
  if (taught.size() < 2) {
    throw UsageError(
        "A model needs labels of two classes, beside those of the audit, and {} so far. Label more "
        "texts first.",
        taught.empty() ? "there are none" : "all are of one");
  }
  Lesson lesson{.model = project.model(),
                .columns = project.corpus().column_names(),
                .text_columns = project.corpus().text_columns(),
                .origin = origin_of(project)};
  lesson.fits_head_first = family_of(lesson.model) == Family::encoder;
  for (const int label : taught) lesson.classes.push_back(labels.classes.name(label));
  for (const auto& [text, label] : training) {
    lesson.training.texts.push_back(project.corpus()[text].text);
    lesson.training.labels.push_back(
        static_cast<int>(std::ranges::lower_bound(taught, label) - taught.begin()));
  }
  const size_t disputed =
      std::ranges::count_if(labels.book.sheets() | std::views::values, &Sheet::is_disputed);
  if (disputed > 0) {
    notes.push_back(fmt::format("Left {} out of training until settled.",
                                data::counted(disputed, "disagreement")));
  }
  return lesson;
}

std::vector<Prediction> predict_all(const Corpus& corpus, models::Predictor& model,
                                    std::span<const int> taught, Watcher& watcher) {
  // About a second of an encoder's work.
  constexpr size_t most_bytes = 64 << 10;
  std::vector<Prediction> predictions;
  while (predictions.size() < corpus.size()) {
    watcher.progress("predicting",
                     static_cast<double>(predictions.size()) / static_cast<double>(corpus.size()));
    data::Examples some;
    for (size_t text = predictions.size(), bytes = 0; text < corpus.size() && bytes < most_bytes;) {
      bytes += some.texts.emplace_back(corpus[text++].text).size();
    }
    const std::vector<float> chances = model.predict(some);
    for (const auto row : chances | std::views::chunk(taught.size())) {
      predictions.push_back({taught[likeliest(row)], std::ranges::max(row)});
    }
  }
  return predictions;
}

void test(Finished& finished, const Project& project, const Labels& labels,
          std::span<const int> taught) {
  std::vector<bool> known(labels.classes.size());
  for (const int label : taught) known[label] = true;
  std::vector<stats::Verdict> verdicts;
  for (const Audit::Drawn& drawn : project.audit().sample(labels.book)) {
    if (!drawn.is_held_out) continue;
    verdicts.emplace_back(*drawn.label, finished.predictions[drawn.text].label);
    known[*drawn.label] = true;
  }
  finished.audited = verdicts.size();
  if (verdicts.size() < stats::fewest_verdicts(std::ranges::count(known, true))) return;
  finished.f1 = stats::macro_f1(verdicts, known);
}

}  // namespace

Finished finish(const Project& project, const Labels& labels, const std::filesystem::path& table,
                Watcher& watcher) {
  const Options& options = project.options();
  Finished finished{options.out ? *options.out : usual_folder(project), table};
  std::vector<int> taught;
  const Lesson lesson = lesson_of(project, labels, taught, finished.notes);
  finished.labels = lesson.training.size();
  PendingModel::check(finished.model);
  check_export(project, table);

  Meter meter("train " + project.name(), "train", options.meter);
  if (train(lesson, options.recipe, finished.model, meter, watcher).collapsed) {
    finished.notes.emplace_back("The model does no better than guessing. It needs more labels.");
  }
  const auto model = load_model(finished.model, {.device = options.recipe.device});
  finished.predictions = predict_all(project.corpus(), *model, taught, watcher);
  test(finished, project, labels, taught);
  watcher.progress("writing", 1);
  finished.notes.append_range(export_table(project, labels, finished.predictions, table));
  return finished;
}

Json to_json(const stats::Estimate& estimate) {
  return {{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
}

Json to_json(const Finished& finished) {
  return {{"model", std::filesystem::absolute(finished.model).string()},
          {"table", std::filesystem::absolute(finished.table).string()},
          {"labels", finished.labels},
          {"audited", finished.audited},
          {"f1", finished.f1 ? to_json(*finished.f1) : Json()},
          {"notes", finished.notes}};
}

}  // namespace leanwatt::jobs::labelling

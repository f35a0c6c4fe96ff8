#include "jobs/simulating/fine_tuning.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "active/words.h"
#include "core/digest.h"
#include "core/error.h"
#include "jobs/modelling/head_first.h"
#include "models/weights/files.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

/// The loss of a model that knows only how common each class is.
double loss_of_guessing(std::span<const int> labels) {
  std::map<int, double> shares;
  for (const int label : labels) shares[label] += 1. / std::ssize(labels);
  double loss = 0;
  for (const double share : shares | std::views::values) loss -= share * std::log(share);
  return loss;
}

std::string checkpoint_name(int epoch) { return fmt::format("epoch-{}.safetensors", epoch); }

}  // namespace

FineTuning::FineTuning(const Bench& bench, data::Examples examples, Options options)
    : bench_(bench), examples_(std::move(examples)), options_(std::move(options)) {
  if (!options_.name.empty()) {
    uint64_t texts = 0;
    for (const std::string& text : examples_.texts) texts = active::join(texts, digest(text));
    folder_ = bench.cache / fmt::format("{}-{}", options_.name, format_id(texts));
    if (fs::exists(folder_ / "state.json")) resume();
  }
  if (attempt() || gentler_ > 0) return;
  gentler_ = *model_->recipe().lr / 3;
  bench.watcher.note(
      fmt::format("Training collapsed. Starting again at a rate of {:.3g}.", gentler_));
  forget();
  model_.reset();
  epochs_done_ = 0;
  attempt();
}

void FineTuning::start() {
  models::Recipe recipe = options_.recipe;
  if (gentler_ > 0) recipe.lr = gentler_;
  const auto begin = options_.fits_head_first ? start_head_first : models::start_encoder;
  model_ = begin(*bench_.options.model, {&examples_, bench_.split.classes}, recipe);
}

bool FineTuning::attempt() {
  if (!model_) cost_ += cost_of(bench_.meter, [&] { start(); });
  const models::Recipe recipe = model_->recipe();
  double loss = 0;
  while (epochs_done_ < *recipe.epochs) {
    const std::string stage = fmt::format("training on {} texts, epoch {}/{}", examples_.size(),
                                          ++epochs_done_, *recipe.epochs);
    cost_ += cost_of(bench_.meter, [&] {
      loss = model_->train_epoch(epochs_done_,
                                 [&](double share) { bench_.watcher.progress(stage, share); });
    });
    if (!std::isfinite(loss)) return false;
    if (!folder_.empty() && epochs_done_ < *recipe.epochs) keep();
  }
  // A few steps teach nothing at any rate, and a loss well under guessing needs no second look.
  constexpr int fewest_steps = 100;
  bool collapsed = false;
  if (std::ssize(examples_.texts) * *recipe.epochs >= fewest_steps * *recipe.batch_size &&
      loss > 0.97 * loss_of_guessing(examples_.labels)) {
    cost_ += cost_of(bench_.meter, [&] { collapsed = has_collapsed(*model_, examples_); });
  }
  return !collapsed;
}

void FineTuning::keep() const {
  fs::create_directories(folder_);
  model_->save_checkpoint(folder_ / checkpoint_name(epochs_done_));
  models::write_json(folder_ / "state.json",
                     {{"epoch", epochs_done_}, {"gentler", gentler_}, {"cost", to_json(cost_)}});
  fs::remove(folder_ / checkpoint_name(epochs_done_ - 1));
}

void FineTuning::resume() {
  try {
    const Json state = models::read_json_object(folder_ / "state.json");
    epochs_done_ = state.at("epoch");
    gentler_ = state.at("gentler");
    start();
    model_->load_checkpoint(folder_ / checkpoint_name(epochs_done_));
    cost_ = cost_from(state.at("cost"));
  } catch (const UsageError& damage) {
    bench_.watcher.note(fmt::format("A training starts over: {}", damage.what()));
    model_.reset();
    epochs_done_ = 0;
  }
}

void FineTuning::forget() const {
  if (!folder_.empty()) fs::remove_all(folder_);
}

}  // namespace leanwatt::jobs

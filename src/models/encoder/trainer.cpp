#include <ATen/Context.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>

#include "models/common/optimizer.h"
#include "models/common/recipe.h"
#include "models/encoder/defaults.h"
#include "models/encoder/encoder.h"
#include "models/encoder/tuned_model.h"
#include "models/weights/tensors.h"

namespace leanwatt::models {
namespace {

using namespace encoder;

/// Gradients are scaled down to this length, as by transformers' Trainer.
constexpr double longest_gradient = 1;
constexpr auto checkpoint_format = "leanwatt encoder 1";

/// A larger batch takes several passes, so memory does not grow with it.
size_t tokens_a_pass(c10::Device device) { return device.is_cpu() ? 2048 : 8192; }

void seed_dropout(c10::Device device, uint64_t seed) {
  at::Generator generator = at::globalContext().defaultGenerator(device);
  const std::scoped_lock lock(generator.mutex());
  generator.set_current_seed(seed);
}

class FineTuner final : public EncoderTrainer {
 public:
  FineTuner(const ModelFiles& files, const Task& task, const Recipe& recipe)
      : task_(task), recipe_(recipe), tuned_(files, task, recipe), optimizer_(*recipe.optimizer) {}

  [[nodiscard]] const std::vector<std::string>& classes() const override { return task_.classes; }
  [[nodiscard]] Recipe recipe() const override { return recipe_; }

  std::vector<float> predict(const data::Examples& examples) override {
    return tuned_.predict(examples, Encoder::Precision::fastest);
  }

  std::vector<float> predict_in_full_precision(const data::Examples& examples) override {
    return tuned_.predict(examples, Encoder::Precision::full);
  }

  void fit_head(const FitLinear& fit) override { tuned_.fit_head(task_.examples->texts, fit); }

  double train_epoch(int epoch, const std::function<void(double)>& progress) override {
    const Schedule schedule{*recipe_.lr, *recipe_.epochs};
    const size_t count = task_.examples->size();
    const auto batches = shuffled_batches(count, *recipe_.batch_size, recipe_.seed, epoch);
    Random noise(recipe_.seed, stream_of_weights - epoch);
    double total = 0;
    for (size_t step = 0; step < batches.size(); ++step) {
      total += learn(batches[step], schedule.rate(epoch, step, batches.size()), noise);
      if (!std::isfinite(total)) return NAN;
      if (progress) progress(static_cast<double>(step + 1) / static_cast<double>(batches.size()));
    }
    return total / static_cast<double>(count);
  }

  void save(const std::filesystem::path& folder) override { tuned_.save(folder, task_.classes); }

  void save_checkpoint(const std::filesystem::path& file) override {
    Weights all = optimizer_.state();
    all.insert_range(tuned_.weights());
    all["word_ids"] = tuned_.word_ids();
    write_tensors(file, std::move(all), {{"checkpoint", checkpoint_format}});
  }

  void load_checkpoint(const std::filesystem::path& file) override {
    const c10::NoGradGuard unseen;
    const Safetensors checkpoint(file);
    Weights saved;
    for (const auto& [name, view] : checkpoint.tensors())
      saved[name] = read_tensor(checkpoint, name);
    if (!saved.contains("word_ids") || !saved["word_ids"].equal(tuned_.word_ids().cpu())) {
      throw UsageError("{} is the checkpoint of another model or of other texts. Start afresh.",
                       file.string());
    }
    for (const auto& [name, weight] : tuned_.weights()) read_weight(checkpoint, name, weight);
    optimizer_.restore(saved);
  }

 private:
  /// One step. Gives the sum of the examples' losses, or NaN without having changed a weight.
  double learn(const Batch& batch, double rate, Random& noise) {
    const c10::AutoGradMode learning(true);
    seed_dropout(tuned_.device(), noise.bits());
    for (const auto& [name, weight] : tuned_.weights()) {
      if (weight.grad().defined()) weight.grad().zero_();
    }
    std::vector<at::Tensor> losses;
    for (const Batch& some :
         split_by_tokens(tuned_.texts(), batch, tokens_a_pass(tuned_.device()))) {
      std::vector<int64_t> labels;
      for (const size_t index : some) labels.push_back(task_.examples->labels[index]);
      tuned_.add_gradients(some, {*recipe_.dropout, noise.bits()}, [&](const at::Tensor& logits) {
        const at::Tensor loss = at::cross_entropy_loss(logits, indices(labels, logits.device()), {},
                                                       at::Reduction::Sum);
        losses.push_back(loss.detach());
        return loss.div(std::ssize(batch));
      });
    }
    return update(rate) ? at::stack(losses).sum().item<double>() : NAN;
  }

  bool update(double rate) {
    std::vector<at::Tensor> squares;
    for (const auto& [name, weight] : tuned_.weights()) {
      const at::Tensor flat = weight.grad().flatten();
      squares.push_back(flat.dot(flat));
    }
    const double length = std::sqrt(at::stack(squares).sum().item<double>());
    if (!std::isfinite(length)) return false;
    optimizer_.next_step(rate, std::min(1.0, longest_gradient / (length + 1e-6)));
    for (const auto& [name, weight] : tuned_.weights()) {
      optimizer_.update(name, weight, weight.grad(), {.decay = weight.dim() > 1 ? *recipe_.l2 : 0});
    }
    return true;
  }

  Task task_;
  Recipe recipe_;
  TunedModel tuned_;
  Optimizer optimizer_;
};

}  // namespace

std::unique_ptr<EncoderTrainer> start_encoder(const std::string& name_or_folder, const Task& task,
                                              const Recipe& recipe) {
  check_task(task, Input::texts, name_or_folder);
  const ModelFiles files(name_or_folder);
  return std::make_unique<FineTuner>(
      files, task, encoder::complete_recipe(recipe, Config(files), task.examples->size()));
}

double encoder_rate(const std::string& name_or_folder, const Recipe& recipe) {
  return *encoder::complete_recipe(recipe, Config(ModelFiles(name_or_folder)), 1).lr;
}

}  // namespace leanwatt::models

#include "models/common/network_trainer.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/error.h"
#include "models/common/optimizer.h"
#include "models/weights/tensors.h"

namespace leanwatt::models {
namespace {

const std::string classifier_weight = "classifier.weight";
const std::string classifier_bias = "classifier.bias";

at::Tensor logits_of(const Network& network, const at::Tensor& features) {
  const Weights& weights = network.weights();
  return at::linear(features, weights.at(classifier_weight), weights.at(classifier_bias));
}

std::vector<float> probabilities(Network& network, const data::Examples& examples) {
  network.check(examples);
  std::vector<float> all;
  for (size_t first = 0; first < examples.size(); first += network.prediction_batch()) {
    Batch batch(std::min(network.prediction_batch(), examples.size() - first));
    std::ranges::iota(batch, first);
    const at::Tensor features = network.features(examples, batch, false);
    const at::Tensor some = logits_of(network, features).softmax(1).cpu().contiguous();
    all.append_range(std::span(some.const_data_ptr<float>(), some.numel()));
  }
  return all;
}

/// Zero with probability `rate`, and 1 on average.
at::Tensor dropout_mask(const at::Tensor& like, double rate, Random& random) {
  const at::Tensor mask = at::empty(like.sizes(), at::kFloat);
  const auto kept = static_cast<float>(1 / (1 - rate));
  std::generate_n(mask.data_ptr<float>(), mask.numel(),
                  [&] { return kept * static_cast<float>(random.uniform() >= rate); });
  return mask.to(like.device());
}

class NetworkTrainer final : public Trainer {
 public:
  NetworkTrainer(std::unique_ptr<Network> network, Task task, Recipe recipe)
      : network_(std::move(network)),
        task_(std::move(task)),
        recipe_(std::move(recipe)),
        optimizer_(*recipe_.optimizer, has_kernels(weight(classifier_bias).device())) {}

  const std::vector<std::string>& classes() const override { return task_.classes; }
  std::optional<int> image_side() const override { return network_->image_side(); }
  Recipe recipe() const override { return recipe_; }

  std::vector<float> predict(const data::Examples& examples) override {
    settle();
    return probabilities(*network_, examples);
  }

  double train_epoch(int epoch, const std::function<void(double)>& progress) override {
    settled_ = false;
    const Schedule schedule{*recipe_.lr, *recipe_.epochs, 0.05, Schedule::Fall::cosine};
    const size_t count = task_.examples->size();
    const auto batches = shuffled_batches(count, *recipe_.batch_size, recipe_.seed, epoch);
    Random noise(recipe_.seed, stream_of_weights - epoch);
    double total = 0;
    for (size_t step = 0; step < batches.size(); ++step) {
      optimizer_.next_step(schedule.rate(epoch, step, batches.size()));
      total += learn(batches[step], noise);
      if (!std::isfinite(total)) return std::numeric_limits<double>::quiet_NaN();
      if (progress) progress(static_cast<double>(step + 1) / static_cast<double>(batches.size()));
    }
    return total / static_cast<double>(count);
  }

  void save(const std::filesystem::path& folder) override {
    settle();
    Json config;
    network_->describe(config, folder);
    config["num_classes"] = classes().size();
    config["label_names"] = classes();
    write_tensors(folder / "model.safetensors", network_->weights());
    write_json(folder / "config.json", config);
  }

  void save_checkpoint(const std::filesystem::path& file) override {
    Weights all = optimizer_.state();
    all.insert_range(network_->weights());
    write_tensors(file, std::move(all));
  }

  void load_checkpoint(const std::filesystem::path& file) override {
    const Safetensors checkpoint(file);
    settled_ = false;
    Weights state;
    for (const auto& [name, view] : checkpoint.tensors()) {
      state[name] = read_tensor(checkpoint, name);
    }
    for (const auto& [name, tensor] : network_->weights()) network_->restore(name, checkpoint);
    optimizer_.restore(state);
  }

 private:
  const at::Tensor& weight(const std::string& name) const { return network_->weights().at(name); }

  void settle() {
    if (!settled_) network_->settle(*task_.examples);
    settled_ = true;
  }

  /// One step. Gives the sum of the examples' losses.
  double learn(const Batch& batch, Random& noise) {
    const at::Tensor features = network_->features(*task_.examples, batch, true);
    const at::Tensor mask = dropout_mask(features, *recipe_.dropout, noise);
    const at::Tensor kept = features.mul(mask);
    const at::Tensor log_chances = logits_of(*network_, kept).log_softmax(1);

    at::Tensor labels = at::empty({std::ssize(batch), 1}, at::kLong);
    std::ranges::transform(batch, labels.data_ptr<int64_t>(),
                           [&](size_t index) { return task_.examples->labels[index]; });
    labels = labels.to(features.device());
    const at::Tensor slopes = log_chances.exp().scatter_(1, labels, -1, "add").div_(labels.numel());

    network_->backward(slopes.mm(weight(classifier_weight)).mul_(mask),
                       [this](const Gradient& gradient) { update(gradient); });
    update({classifier_weight, slopes.t().mm(kept)});
    update({classifier_bias, slopes.sum(0)});
    return -log_chances.gather(1, labels).sum().item<double>();
  }

  void update(const Gradient& gradient) {
    const at::Tensor& moved = weight(gradient.name);
    const bool penalised = gradient.penalised && moved.dim() > 1;
    const Penalty penalty{.l1 = recipe_.l1.value_or(0), .l2 = *recipe_.l2};
    optimizer_.update(gradient.name, moved, gradient.slopes, penalised ? penalty : Penalty{});
  }

  std::unique_ptr<Network> network_;
  Task task_;
  Recipe recipe_;
  Optimizer optimizer_;
  bool settled_ = false;
};

class NetworkPredictor final : public Predictor {
 public:
  NetworkPredictor(std::unique_ptr<Network> network, std::vector<std::string> classes)
      : network_(std::move(network)), classes_(std::move(classes)) {}

  const std::vector<std::string>& classes() const override { return classes_; }
  std::optional<int> image_side() const override { return network_->image_side(); }
  std::vector<float> predict(const data::Examples& examples) override {
    return probabilities(*network_, examples);
  }

 private:
  std::unique_ptr<Network> network_;
  std::vector<std::string> classes_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(std::unique_ptr<Network> network, const Task& task,
                                      const Recipe& recipe) {
  return std::make_unique<NetworkTrainer>(std::move(network), task, recipe);
}

std::unique_ptr<Predictor> load_predictor(const std::filesystem::path& folder,
                                          const NetworkBuilder& build) {
  const Json config = read_json_object(folder / "config.json");
  const Safetensors file(folder / "model.safetensors");
  try {
    auto classes = config.at("label_names").get<std::vector<std::string>>();
    auto network = build(config, std::ssize(classes));
    for (const auto& [name, weight] : network->weights()) read_weight(file, name, weight);
    return std::make_unique<NetworkPredictor>(std::move(network), std::move(classes));
  } catch (const Json::exception& error) {
    throw UsageError("{} is not as leanwatt train wrote it ({}). Restore it, or train again.",
                     (folder / "config.json").string(), error.what());
  }
}

int default_epochs(size_t examples, int batch_size, int usual, int steps, int most) {
  const double steps_an_epoch = std::ceil(static_cast<double>(examples) / batch_size);
  return std::clamp(static_cast<int>(std::ceil(steps / steps_an_epoch)), usual, most);
}

}  // namespace leanwatt::models

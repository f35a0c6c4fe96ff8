#include "models/efficientnet/efficientnet.h"

#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "models/common/device.h"
#include "models/common/network_trainer.h"
#include "models/common/recipe.h"
#include "models/efficientnet/architecture.h"
#include "models/efficientnet/pixels.h"
#include "models/efficientnet/timm.h"

namespace leanwatt::models {
namespace {

using namespace efficientnet;

constexpr std::string_view model_name = "efficientnet-b0";
constexpr int largest_side = 2048;
/// What training keeps of an image for the backward pass, on the CPU.
constexpr size_t bytes_a_pixel = 1500;

/// Some of the images, enough for their statistics, in batches of about `batch_size`. Of large ones
/// fewer will do, as even their last maps have many pixels.
std::vector<Batch> sample(const data::Images& images, int batch_size) {
  const size_t count = images.size();
  std::vector<Batch> batches = shuffled_batches(count, batch_size, 0, 0);
  const size_t wanted = std::clamp<size_t>(count / 16, images.side() < 128 ? 256 : 64, 2048);
  batches.resize(std::min(batches.size(), (wanted + batch_size - 1) / batch_size));
  return batches;
}

class EfficientNet final : public Network {
 public:
  EfficientNet(Weights all, c10::Device device, int side, Colours colours, int batch_size)
      : Network(moved_to(device, std::move(all))),
        device_(device),
        side_(side),
        colours_(colours),
        batch_size_(batch_size),
        engine_(has_kernels(device) ? cpu_engine(weights()) : aten_engine(weights())) {}

  at::Tensor features(const data::Examples& examples, const Batch& batch, bool training) override {
    return engine_->forward(normalised(*examples.images, batch, colours_).to(device_), training);
  }

  void backward(const at::Tensor& slopes, const GradientSink& sink) override {
    engine_->backward(slopes, sink);
  }

  void check(const data::Examples& examples) const override {
    check_input(examples, Input::images, model_name);
    if (examples.images && examples.images->side() != side_) {
      throw UsageError("This model takes images of {0}x{0} pixels, but these were read as {1}x{1}.",
                       side_, examples.images->side());
    }
  }

  size_t prediction_batch() const override {
    const int pixels = device_.is_cpu() ? 1 << 16 : 1 << 20;
    return std::clamp(pixels / (side_ * side_), 1, 1024);
  }

  std::optional<int> image_side() const override { return side_; }

  /// Measures what the norms see under the present weights. Running averages would lag behind
  /// them, and after a few steps would still be mostly their first values.
  void settle(const data::Examples& examples) override {
    struct Moments {
      at::Tensor mean, variance, sum, sum_of_squares;
    };
    std::vector<Moments> norms;
    for (const auto& [name, mean] : weights()) {
      if (!name.ends_with("running_mean")) continue;
      const at::Tensor zeros = at::zeros_like(mean, at::kDouble);
      norms.push_back(
          {mean, weights().at(name.substr(0, name.rfind('_')) + "_var"), zeros, zeros.clone()});
    }
    double seen = 0;
    for (const Batch& batch : sample(*examples.images, std::max(batch_size_, 4))) {
      features(examples, batch, true);
      const auto count = static_cast<double>(batch.size());
      seen += count;
      for (const Moments& norm : norms) {
        const at::Tensor mean = norm.mean.to(at::kDouble);
        norm.sum.add_(mean, count);
        norm.sum_of_squares.add_(norm.variance, count).addcmul_(mean, mean, count);
      }
    }
    for (const Moments& norm : norms) {
      norm.mean.copy_(norm.sum.div_(seen));
      norm.variance.copy_(norm.sum_of_squares.div_(seen).sub_(norm.sum.square()).clamp_min_(0));
    }
  }

  void describe(Json& config, const std::filesystem::path& /*folder*/) const override {
    config["model_type"] = model_name;
    describe_for_timm(config, side_, colours_, weights().at("classifier.bias").numel());
  }

 private:
  c10::Device device_;
  int side_;
  Colours colours_;
  int batch_size_;
  std::unique_ptr<Engine> engine_;
};

void check_side(int side) {
  if (side < 1 || side > largest_side) {
    throw UsageError("{} takes images of 1 to {} pixels a side, not {}.", model_name, largest_side,
                     side);
  }
}

double usual_lr(const Recipe& given, int batch_size) {
  if (given.optimizer == OptimizerKind::sgd) return given.weights ? 0.005 : 0.05;
  return given.weights && batch_size < 64 ? 0.001 : 0.003;
}

Recipe completed(const Recipe& given, const data::Images& images) {
  const int batch_size = given.batch_size.value_or(images.side() <= 64 ? 64 : 16);
  Recipe recipe = complete_recipe(given,
                                  {.epochs = 10,
                                   .batch_size = batch_size,
                                   .lr = usual_lr(given, batch_size),
                                   .optimizer = OptimizerKind::adam,
                                   .dropout = 0.2,
                                   .l2 = 1e-5,
                                   .weights = ""},
                                  model_name);
  if (!given.epochs) recipe.epochs = default_epochs(images.size(), *recipe.batch_size, 10, 100, 30);
  if (std::min<size_t>(*recipe.batch_size, images.size()) < 2) {
    throw UsageError(
        "{} normalises over each batch, so it needs two images or more, and a --batch-size of 2 or "
        "more.",
        model_name);
  }
  return recipe;
}

}  // namespace

std::unique_ptr<Trainer> start_efficientnet(const Task& task, const Recipe& given) {
  check_task(task, Input::images, model_name);
  const data::Images& images = *task.examples->images;
  check_side(images.side());
  const Recipe recipe = completed(given, images);
  const c10::Device device = open_device(recipe.device);
  const size_t batch_size = std::min<size_t>(*recipe.batch_size, images.size());
  check_memory(device, batch_size * images.side() * images.side() * bytes_a_pixel,
               "a smaller --batch-size or smaller images");

  Random random(recipe.seed, stream_of_weights);
  Weights weights = first_weights(std::ssize(task.classes), random);
  const Colours colours = given.weights ? read_pretrained(*given.weights, weights)
                                        : measure_colours(images, sample(images, 2048).front());
  return make_trainer(std::make_unique<EfficientNet>(std::move(weights), device, images.side(),
                                                     colours, *recipe.batch_size),
                      task, recipe);
}

std::unique_ptr<Predictor> load_efficientnet(const std::filesystem::path& folder,
                                             const PredictOptions& options) {
  const c10::Device device = open_device(options.device);
  return load_predictor(folder, [&](const Json& config, int64_t classes) {
    const int side = config.at("pretrained_cfg").at("input_size").at(1);
    check_side(side);
    Random random(0);
    return std::make_unique<EfficientNet>(first_weights(classes, random), device, side,
                                          colours_in(config), 0);
  });
}

}  // namespace leanwatt::models

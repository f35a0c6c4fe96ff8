#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/examples.h"

namespace leanwatt::models {

enum class Device { automatic, cpu, cuda };
enum class OptimizerKind { adam, rmsprop, sgd };

/// How to train. A model uses its own default for a field left empty, and throws UsageError for one
/// that does not apply to it or is out of range.
struct Recipe {
  /// The length of the learning-rate schedule.
  std::optional<int> epochs;
  std::optional<int> batch_size;
  std::optional<double> lr;
  std::optional<OptimizerKind> optimizer;
  std::optional<double> dropout;
  std::optional<double> l1;
  std::optional<double> l2;
  std::optional<int> vocabulary_size;
  /// In tokens.
  std::optional<int> max_length;
  /// EfficientNet-B0: timm's weights to start from, by hub name or folder.
  std::optional<std::string> weights;
  uint64_t seed = 0;
  Device device = Device::automatic;
};

/// A trained model.
class Predictor {
 public:
  virtual ~Predictor() = default;
  [[nodiscard]] virtual const std::vector<std::string>& classes() const = 0;
  /// The side of the images that it takes. Empty for a model of texts.
  [[nodiscard]] virtual std::optional<int> image_side() const { return std::nullopt; }
  /// Class probabilities, one row an example, in the examples' order.
  virtual std::vector<float> predict(const data::Examples& examples) = 0;
};

/// A model in training. Restoring a checkpoint and going on ends where an unbroken run does.
class Trainer : public Predictor {
 public:
  /// The recipe in force: every field that applies to the model is filled in.
  [[nodiscard]] virtual Recipe recipe() const = 0;
  /// Trains epoch `epoch`, counted from 1, and gives its mean loss, or NaN if it diverged.
  /// `progress` is called after each step with the share of the epoch that is done, and may throw
  /// to cut it short.
  virtual double train_epoch(int epoch, const std::function<void(double)>& progress) = 0;
  /// Writes the model for prediction into an existing folder: config.json, whose "model_type" names
  /// the family, model.safetensors, and whatever else the family needs.
  virtual void save(const std::filesystem::path& folder) = 0;
  /// Writes weights and optimiser state as one file.
  virtual void save_checkpoint(const std::filesystem::path& file) = 0;
  /// Reads them back. This trainer's own recipe stays in force, as PBT needs.
  virtual void load_checkpoint(const std::filesystem::path& file) = 0;
};

/// What a trainer learns from. `examples` must outlive it.
struct Task {
  const data::Examples* examples = nullptr;
  std::vector<std::string> classes;
};

struct PredictOptions {
  Device device = Device::automatic;
  /// Encoders: fp32 in place of int8 on the CPU and half precision on a GPU.
  bool full_precision = false;
};

// Each family has, in its own folder, a header that declares these two:
//   std::unique_ptr<Trainer> start_FAMILY(const Task&, const Recipe&);
//   std::unique_ptr<Predictor> load_FAMILY(const std::filesystem::path&, const PredictOptions&);

}  // namespace leanwatt::models

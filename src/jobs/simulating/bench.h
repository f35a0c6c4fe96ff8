#pragma once

#include "active/loop.h"
#include "jobs/active/rounds.h"
#include "jobs/simulating/options.h"
#include "jobs/simulating/split.h"

namespace leanwatt::jobs {

/// What the arms of a simulation share.
struct Bench {
  /// With `model` and `strategy` filled in, and for the lean recipe `embedder`.
  const SimulateOptions& options;
  const Split& split;
  /// For embeddings and checkpoints of this split.
  std::filesystem::path cache;
  /// Stands for the embedder, its version and the hardware.
  std::string embedder_key;
  Meter& meter;
  Watcher& watcher;

  [[nodiscard]] size_t most_labels() const { return options.labels.of(split.pool.size()); }
  /// `leanwatt train`'s defaults, for three epochs.
  [[nodiscard]] models::Recipe usual_recipe(uint64_t seed) const;
  /// Without a first batch or a step of the recipe's own.
  [[nodiscard]] active::Plan plan() const;
  [[nodiscard]] bool can_afford(const Cost& cost) const;

  /// Looks the labels up.
  void teach(active::Selector& selector, std::span<const size_t> items) const;
  /// The labelled texts so far.
  [[nodiscard]] data::Examples labelled(std::span<const active::Example> examples) const;

  /// `model`'s rows for the texts, a few at a time, so that Ctrl-C is heard.
  std::vector<float> predict(
      std::span<const std::string> texts, std::string_view stage,
      const std::function<std::vector<float>(const data::Examples&)>& model) const;

  /// The test rows that score the rounds before the last.
  [[nodiscard]] std::span<const std::string> test_sample() const;
  /// Sets the round's F1, from a row of probabilities for each of the first test rows.
  void score(Round& round, std::span<const float> probabilities) const;
  /// The same from a model, and sets what that cost. A round with an ending gets all the test rows.
  void evaluate(Round& round, models::Predictor& model) const;
};

}  // namespace leanwatt::jobs

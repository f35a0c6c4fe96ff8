#pragma once

#include "jobs/simulating/bench.h"
#include "models/encoder/encoder.h"

namespace leanwatt::jobs {

/// One training of the bench's encoder from its pretrained weights. If it collapses it starts once
/// more at a third of the rate, and both attempts are in its cost.
class FineTuning {
 public:
  struct Options {
    models::Recipe recipe;
    bool fits_head_first = false;
    /// A training with a name keeps a checkpoint of each epoch until forget(), and resumes from it.
    std::string name;
  };

  FineTuning(const Bench& bench, data::Examples examples, Options options);
  FineTuning(FineTuning&&) = delete;

  [[nodiscard]] models::EncoderTrainer& model() { return *model_; }
  /// With the epochs before an interruption, and without writing checkpoints.
  [[nodiscard]] const Cost& cost() const { return cost_; }
  void forget() const;

 private:
  /// False if it collapsed.
  bool attempt();
  void start();
  void resume();
  void keep() const;

  const Bench& bench_;
  data::Examples examples_;
  Options options_;
  std::filesystem::path folder_;
  std::unique_ptr<models::EncoderTrainer> model_;
  Cost cost_;
  int epochs_done_ = 0;
  /// The rate of a second attempt, or 0.
  double gentler_ = 0;
};

}  // namespace leanwatt::jobs

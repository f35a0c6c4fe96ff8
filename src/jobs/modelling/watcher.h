#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/modelling/evaluation.h"

namespace leanwatt::jobs {

/// What one epoch of training came to.
struct Epoch {
  /// From 1.
  int number = 0;
  /// The mean over the training examples. NaN if training diverged.
  double loss = 0;
  /// Empty without validation examples, or if training diverged.
  std::optional<Evaluation> validation;
};

/// What Watcher::progress throws to end a job. The job then leaves no file behind.
struct Interrupted {};

/// Is told how a job is going.
class Watcher {
 public:
  virtual ~Watcher() = default;
  /// Something that the user should know, as a sentence.
  virtual void note(std::string_view text) = 0;
  /// Called often, and first before any file is made. `share` of `stage` is done.
  virtual void progress(std::string_view stage, double share) = 0;
  virtual void finished(const Epoch& epoch, int epochs) = 0;
};

}  // namespace leanwatt::jobs

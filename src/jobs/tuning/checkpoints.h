#pragma once

#include <filesystem>
#include <set>

#include "tune/trial.h"

namespace leanwatt::jobs {

/// The trials' checkpoint folders, one for each trial that asked for it.
class Checkpoints {
 public:
  /// Takes over the folders that are already below `root`.
  explicit Checkpoints(std::filesystem::path root);

  /// Makes the trial's folder what `job` needs: empty for a start from epoch 1, and a copy of the
  /// parent's for PBT. Throws UsageError if the parent saved nothing.
  void prepare(const tune::Job& job);
  /// The trial's folder, created if it is missing.
  std::filesystem::path open(tune::TrialId trial);
  void remove(tune::TrialId trial);

  [[nodiscard]] std::filesystem::path folder(tune::TrialId trial) const;
  /// Whether the trial's folder holds anything.
  [[nodiscard]] bool saved(tune::TrialId trial) const;
  [[nodiscard]] const std::set<tune::TrialId>& trials() const { return trials_; }

 private:
  std::filesystem::path root_;
  std::set<tune::TrialId> trials_;
};

}  // namespace leanwatt::jobs

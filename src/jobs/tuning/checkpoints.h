#pragma once

#include <filesystem>
#include <optional>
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
  /// The trial's folder, for a trial on this machine to write to. Created if it is missing.
  std::filesystem::path open(tune::TrialId trial);
  void remove(tune::TrialId trial);

  /// For a trial that trains elsewhere: its folder holds `epoch`, whatever it reports meanwhile.
  void mark(tune::TrialId trial, int epoch) const;
  /// The epochs that the folder holds, for a trial that has reported up to `reported`.
  [[nodiscard]] int epochs(tune::TrialId trial, int reported) const;
  /// Where a checkpoint from elsewhere is put together.
  [[nodiscard]] std::filesystem::path arrivals(tune::TrialId trial) const;
  /// Makes that the trial's folder in one step, marked with `epoch` if there is one.
  void admit(tune::TrialId trial, std::optional<int> epoch);

  [[nodiscard]] std::filesystem::path folder(tune::TrialId trial) const;
  /// Whether the trial's folder holds anything.
  [[nodiscard]] bool saved(tune::TrialId trial) const;
  [[nodiscard]] const std::set<tune::TrialId>& trials() const { return trials_; }

 private:
  std::filesystem::path root_;
  std::set<tune::TrialId> trials_;
};

}  // namespace leanwatt::jobs

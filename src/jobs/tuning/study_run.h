#pragma once

#include <optional>
#include <span>

#include "jobs/tuning/driver.h"
#include "jobs/tuning/stored_study.h"

namespace leanwatt::jobs {

/// A study as one run of it left it.
struct Tuned {
  std::string name;
  std::filesystem::path folder;
  tune::Study study;
  /// Of all its runs.
  Bill bill;
  std::optional<tune::Study::End> ending;

  [[nodiscard]] bool interrupted() const { return !ending; }
  /// Why: "budget", "trials", "target", "exhausted", "converged" or "interrupted".
  [[nodiscard]] std::string_view ended() const {
    return ending ? to_string(*ending) : "interrupted";
  }
  /// The folder that holds this trial's checkpoint, if it has one of its last epoch.
  [[nodiscard]] std::optional<std::filesystem::path> checkpoint(tune::TrialId trial) const;
};

/// What may change when a study is resumed.
Json limits_of(const tune::Options& options, const std::optional<Budget>& budget);

/// One metered run of a new or resumed study. Make it, make an executor on its parts, and run it.
class StudyRun {
 public:
  StudyRun(StoredStudy stored, tune::Space space, tune::Options options,
           std::optional<Budget> budget, const MeterSettings& settings);

  [[nodiscard]] const StoredStudy& stored() const { return stored_; }
  [[nodiscard]] Journal& journal() { return journal_; }
  [[nodiscard]] Checkpoints& checkpoints() { return checkpoints_; }
  [[nodiscard]] Meter& meter() { return meter_; }

  /// Call it once. Reports may wait `write_delay` before they are written to the ledger.
  Tuned run(Executor& executor, Observer& observer, Seconds write_delay);

 private:
  StoredStudy stored_;
  std::optional<Budget> budget_;
  tune::Study study_;
  Meter meter_;
  Journal journal_;
  Checkpoints checkpoints_;
};

/// One of `--repeats` whole studies.
struct Repeat {
  std::optional<std::string> name;
  tune::Options options;
};

/// They differ in their seed and, where there are several, are named NAME-1, NAME-2 and so on.
std::vector<Repeat> repeats_of(const std::optional<std::string>& name, const tune::Options& options,
                               int repeats);

/// The study whose pick scored highest.
const Tuned& winner(std::span<const Tuned> repeats);

/// What all repeats cost together.
Bill total_bill(std::span<const Tuned> repeats);

/// The winner's results under the total bill and, where there are several, each under `repeats`.
Json repeats_json(std::span<const Tuned> repeats);

}  // namespace leanwatt::jobs

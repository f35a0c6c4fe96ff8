#pragma once

#include "jobs/labelling/snapshot.h"
#include "jobs/labelling/workbench.h"
#include "stats/audit.h"

namespace leanwatt::jobs::labelling {

/// What the audit says of the quick model and of the file. Empty until it can say anything.
struct Findings {
  /// A class with fewer audit texts cannot be judged.
  static constexpr size_t fewest_to_judge = 10;

  struct Point {
    size_t labels;
    stats::Estimate f1;
  };
  struct Class {
    size_t audited = 0;
    std::optional<stats::Estimate> recall;
    /// Of Audit::rows().
    stats::Estimate share;
  };

  /// The model after more and more of its labels, each time on all the audit texts that there are
  /// now. The last point is the present model.
  std::vector<Point> curve;
  size_t audited = 0;
  /// By number. Classes that were added since are missing.
  std::vector<Class> classes;
  /// The latest half of the labels has not raised F1, and the predictions have stopped moving.
  bool has_levelled = false;
};

/// Tests the quick model on the audit. Use from one thread at a time.
class Examiner {
 public:
  /// `bench` must outlive it. `rows` is Audit::rows().
  Examiner(Workbench& bench, size_t rows) : bench_(&bench), rows_(rows) {}

  /// Whether there are enough labels and audit texts for examine() to find anything.
  static bool can_examine(const Snapshot& snapshot);
  /// The training texts and the audit's must have been embedded.
  Findings examine(const Snapshot& snapshot);

 private:
  /// What a model that learnt from the first of the labels predicts for texts of the audit.
  struct Stage {
    std::vector<active::Example> training;
    std::unordered_map<size_t, int> predicted;
  };

  /// It learns again only if those labels have changed, or the audit has outgrown it.
  const Stage& stage(const Snapshot& snapshot, size_t labels, Stage& kept, bool predicts_all);

  Workbench* bench_;
  size_t rows_;
  std::map<size_t, Stage> earlier_;
  Stage present_;
};

}  // namespace leanwatt::jobs::labelling

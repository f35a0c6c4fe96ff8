#pragma once

#include "jobs/labelling/export.h"
#include "jobs/modelling/watcher.h"
#include "stats/audit.h"

namespace leanwatt::jobs::labelling {

/// The final model, and what it made of the file.
struct Finished {
  std::filesystem::path model;
  std::filesystem::path table;
  /// How many labels it learnt from, and on how many audit texts it was tested.
  size_t labels = 0;
  size_t audited = 0;
  /// Empty if the audit is too small.
  std::optional<stats::Estimate> f1;
  /// For each text of the corpus.
  std::vector<Prediction> predictions;
  /// What the user must be told.
  std::vector<std::string> notes;
};

/// Fine-tunes the project's model on all labels but the audit's and the disputed, saves it,
/// predicts every text and writes `table`. Throws UsageError before any long work if it cannot.
Finished finish(const Project& project, const Labels& labels, const std::filesystem::path& table,
                Watcher& watcher);

Json to_json(const stats::Estimate& estimate);
Json to_json(const Finished& finished);

}  // namespace leanwatt::jobs::labelling

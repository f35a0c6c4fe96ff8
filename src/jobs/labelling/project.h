#pragma once

#include "jobs/labelling/archive.h"
#include "jobs/labelling/audit.h"
#include "jobs/labelling/claim.h"
#include "jobs/measure/meter.h"

namespace leanwatt::jobs::labelling {

/// All that labelling has changed, which can be copied for work that takes long.
struct Labels {
  ClassList classes;
  Book book;
};

/// A file and its labels, open for this process alone, and metered.
class Project {
 public:
  /// Goes on with what the ledger has under the same name. Throws UsageError.
  explicit Project(Options options);

  // These never change, so any thread may read them.
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  [[nodiscard]] const Audit& audit() const { return audit_; }
  [[nodiscard]] uint64_t seed() const { return archive_.seed(); }
  /// The encoder or network to fine-tune.
  [[nodiscard]] const std::string& model() const { return model_; }
  /// What the user should know of how the file was read, as sentences.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  // These are for one thread at a time.
  [[nodiscard]] const Labels& labels() const { return labels_; }
  /// Both change labels() only once the change is on disk, and else throw Error.
  void record(std::vector<Entry> entries);
  void set_classes(ClassList classes);
  [[nodiscard]] Claim& claim() { return claim_; }

  [[nodiscard]] Meter& meter() { return meter_; }
  /// What this run and the earlier ones have cost.
  [[nodiscard]] Bill cost();

 private:
  Labels replayed();

  Options options_;
  std::string name_;
  Claim claim_;
  Meter meter_;
  Archive archive_;
  Bill earlier_;
  std::vector<std::string> notes_;
  ClassList starting_classes_;
  Corpus corpus_;
  Labels labels_;
  Audit audit_;
  std::string model_;
};

}  // namespace leanwatt::jobs::labelling

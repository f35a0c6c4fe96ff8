#pragma once

#include "jobs/labelling/book.h"
#include "jobs/measure/bill.h"
#include "ledger/scribe.h"

namespace leanwatt::jobs::labelling {

/// One labelling's rows in the ledger. They hold no text, only its id. Nothing is stored before the
/// first label or change of a class. Use from one thread at a time. All methods throw Error.
class Archive {
 public:
  /// `seed` counts only for a new labelling.
  Archive(std::filesystem::path folder, std::string name, uint64_t seed);

  [[nodiscard]] uint64_t seed() const { return seed_; }
  /// As they were last stored.
  [[nodiscard]] const ClassList& classes() const { return classes_; }
  /// What earlier runs of this labelling cost.
  [[nodiscard]] Bill earlier_cost(const std::string& run_name, const std::string& this_run);

  /// Applies every stored entry to `book`. `notes` tell of labels that fit no text, and of those
  /// under another name that do.
  void replay(const Corpus& corpus, ClassList& classes, Book& book,
              std::vector<std::string>& notes);

  /// Gives each entry its step and time. Once this returns, all is on disk.
  void store(const ClassList& classes, std::span<Entry> entries, const Corpus& corpus);

 private:
  void point_to_others(const Corpus& corpus, std::vector<std::string>& notes);

  ledger::Scribe scribe_;
  std::filesystem::path folder_;
  std::string name_;
  uint64_t seed_;
  ClassList classes_;
  int64_t last_step_ = 0;
};

}  // namespace leanwatt::jobs::labelling

#pragma once

#include "jobs/labelling/project.h"

namespace leanwatt::jobs::labelling {

/// What the quick model needs to know of the labels at one moment. An example's item is a text of
/// the corpus.
struct Snapshot {
  Snapshot() = default;
  Snapshot(const Project& project, std::span<const size_t> dealt);

  /// Book::training(), with no more of the file's labels than can be embedded in half a minute.
  std::vector<active::Example> training;
  /// Texts that people have answered or hold.
  std::vector<size_t> taken;
  std::vector<Audit::Drawn> audit;
  /// By class: whether it is on offer, and whether a text has it.
  std::vector<bool> offered;
  std::vector<bool> known;
};

}  // namespace leanwatt::jobs::labelling

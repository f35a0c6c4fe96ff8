#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/reporting/past_study.h"

namespace leanwatt::jobs {

/// A ledger, read for a report or a comparison. Runs keep the grid and the PUE that they were
/// recorded with, but for those that `settings` itself names.
class Archive {
 public:
  explicit Archive(MeterSettings settings);

  [[nodiscard]] const MeterSettings& settings() const { return settings_; }
  /// Oldest first.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  /// Null for an id that no run has.
  [[nodiscard]] const Run* run(const std::string& id) const;

  /// Oldest first.
  [[nodiscard]] const std::vector<std::string>& study_names() const { return study_names_; }
  [[nodiscard]] bool has_study(const std::string& name) const {
    return definitions_.contains(name);
  }
  /// Replayed on first use. It lives as long as the archive.
  const PastStudy& study(const std::string& name);

 private:
  MeterSettings settings_;
  std::vector<Run> runs_;
  std::map<std::string, const Run*> by_id_;
  std::vector<std::string> study_names_;
  std::map<std::string, std::string> definitions_;
  std::map<std::string, PastStudy> replayed_;
};

}  // namespace leanwatt::jobs

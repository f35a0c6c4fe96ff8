#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "jobs/measure/bill.h"
#include "jobs/measure/settings.h"
#include "process/descriptor.h"
#include "tune/options.h"

namespace leanwatt::jobs {

/// What makes a study the same study: the space and every option but its limits and workers.
Json define_study(const tune::Space& space, const tune::Options& options);

/// What the ledger holds of a study, and the right to go on with it.
struct StoredStudy {
  std::string name;
  Json definition;
  /// For its logs and checkpoints.
  std::filesystem::path folder;
  /// Names its rows in `events`. Empty for a new study.
  std::string key;
  std::vector<Json> events;
  /// What its earlier runs cost.
  Bill earlier;
  process::Descriptor lock;
};

/// Opens the study with this name, or a new one. A study in which every trial failed starts afresh.
/// Throws UsageError if another process runs it, or if its definition differs, naming what does.
StoredStudy open_study(const std::string& name, Json definition, const MeterSettings& settings);

/// For a study that the user did not name: opens STEM-HASH, after its definition and `content`. If
/// that one has ended under the same `limits` and its results were shown, the user wants another,
/// and gets STEM-HASH-2.
StoredStudy open_unnamed_study(const std::string& stem, const std::string& content,
                               const Json& definition, const Json& limits,
                               const MeterSettings& settings);

/// The user has the results of the study in `folder`.
void mark_as_shown(const std::filesystem::path& folder);

/// A study that is never resumed, for which the ledger need not be read.
StoredStudy new_study(const std::string& stem, Json definition, const MeterSettings& settings);

}  // namespace leanwatt::jobs

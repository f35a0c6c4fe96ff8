#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/measure/run.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

enum class ExportFormat { csv, json, codecarbon, model_card };

/// By its `name`, or else by the name of the `file` that it goes to. Throws UsageError.
ExportFormat export_format(const std::optional<std::string>& name,
                           const std::optional<std::filesystem::path>& file);

struct ExportRequest {
  /// As for recorded_runs().
  std::vector<std::string> names;
  ExportFormat format = ExportFormat::csv;
  /// For a model card, such as "fine-tuning".
  std::string training_type;
};

struct Exported {
  std::string text;
  /// The formats that people add up leave out each run that another of these includes.
  std::vector<Run> runs;
};

/// Runs keep the grid and the PUE that they were recorded with, but for those that `settings`
/// itself names: the environment and the config file do not price anything again.
Exported export_runs(const ExportRequest& request, const MeterSettings& settings);

/// A list of to_json(run).
Json to_json(const std::vector<Run>& runs);
/// The same as text, a run a line, in a fraction of the memory.
std::string json_text(const std::vector<Run>& runs);

}  // namespace leanwatt::jobs

#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/reporting/past_study.h"

namespace leanwatt::jobs {

inline constexpr const char* energy_column = "energy_wh";
inline constexpr const char* carbon_column = "co2e_g";

struct Column {
  std::string name;
  /// One for each trial, and NaN where it has none.
  std::vector<double> values;
};

/// The trials of one study, from the ledger or from a file.
struct Sample {
  std::string name;
  /// The column that is the score, or "".
  std::string score;
  tune::Direction direction = tune::Direction::maximize;
  std::vector<Column> trials;
  /// The figures of the study as a whole, one in each column.
  std::vector<Column> totals;
  /// Empty where a file does not say.
  std::set<std::string> sources;
  std::set<std::string> hardware;
  /// Null for a file.
  const PastStudy* study = nullptr;
};

/// Null if none has that name.
const Column* find_column(std::span<const Column> columns, std::string_view name);

/// Its totals are its whole bill, and the score of its pick. `past` must outlive the sample.
Sample sample_of(const PastStudy& past);

/// What a file does not say for itself.
struct FileOptions {
  /// The score's column, if its name is not a usual one.
  std::optional<std::string> metric;
  std::optional<tune::Direction> direction;
};

/// Reads a CSV file with a row for each trial. Its totals are the sums of its costs, and its best
/// score. Throws UsageError.
Sample read_sample(const std::filesystem::path& file, const FileOptions& options);

}  // namespace leanwatt::jobs

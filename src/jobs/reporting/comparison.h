#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json.h"
#include "jobs/reporting/groups.h"
#include "stats/ranks.h"
#include "stats/summary.h"

namespace leanwatt::jobs {

/// One column, across the groups. Each list has an entry for each group.
struct Contrast {
  std::string column;
  /// Without the missing ones.
  std::vector<std::vector<double>> values;
  std::vector<stats::Summary> summaries;
  /// From the first group, whose own is empty.
  std::vector<stats::Change> changes;
  /// Mann-Whitney's for two groups, and Kruskal-Wallis's for more. None where a group has no value,
  /// or where each has just one.
  std::optional<stats::TestResult> test;
};

/// What a reader must know before believing a comparison.
struct Caution {
  std::string text;
  /// The groups differ in something other than what is being compared.
  bool unfair = false;
};

struct Comparison {
  /// The first is the baseline.
  std::vector<Group> groups;
  /// The column that is the score, or "".
  std::string score;
  /// With a value for each trial, and with one for each study.
  std::vector<Contrast> per_trial;
  std::vector<Contrast> per_study;
  std::vector<Caution> cautions;
  /// The result, in a sentence.
  std::string answer;

  [[nodiscard]] std::string_view test_name() const {
    return groups.size() == 2 ? "Mann-Whitney U" : "Kruskal-Wallis H";
  }
};

/// How to read `per_trial` and `per_study`.
inline constexpr std::string_view per_trial_note =
    "Each trial is one value. The trials of an adaptive study are not independent, so these "
    "intervals and p-values describe the trials at hand, and not how another study would go.";
inline constexpr std::string_view per_study_note =
    "Each study is one value: all that it cost, and the score of its pick (for a file, its sums "
    "and "
    "its best score). Repeated studies are independent, so conclusions about methods belong here.";

/// Compares two or more groups in the columns that all of them have. Throws UsageError if there is
/// none.
Comparison compare(std::vector<Group> groups, uint64_t seed);

/// The groups that `arguments` name, as find_group() reads them. Throws UsageError.
std::vector<Group> named_groups(std::span<const std::string> arguments, Archive& archive,
                                const FileOptions& options);

std::vector<Caution> cautions_about(const Comparison& comparison);
std::string answer_of(const Comparison& comparison);

/// "measured", "estimated" or "mixed", and "" where a file does not say.
std::string source_of(std::span<const Group> groups);

/// As `compare --json` writes it.
Json to_json(const Comparison& comparison);

}  // namespace leanwatt::jobs

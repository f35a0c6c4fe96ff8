#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/reporting/archive.h"
#include "jobs/reporting/sample.h"

namespace leanwatt::jobs {

/// One side of a comparison: studies that count as repeats of each other.
struct Group {
  std::string name;
  std::vector<Sample> samples;
};

/// Reads `[LABEL=]SOURCE[,SOURCE...]`. A source is a study's name or the id of one of its runs, a
/// CSV file, the stem of the studies NAME-1, NAME-2 and so on, or a pattern with * and ?. Nothing
/// if a source is none of these. Throws UsageError for a file that cannot be understood.
std::optional<Group> find_group(const std::string& argument, Archive& archive,
                                const FileOptions& options);

/// All studies, oldest first. NAME-1, NAME-2 and so on are one group where only their seeds differ.
std::vector<Group> all_groups(Archive& archive);

/// Numbers the groups that share a name.
void tell_apart(std::span<Group> groups);

}  // namespace leanwatt::jobs

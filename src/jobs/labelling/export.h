#pragma once

#include <functional>

#include "jobs/labelling/project.h"

namespace leanwatt::jobs::labelling {

struct Prediction {
  int label = 0;
  float confidence = 0;
};

/// Writes the user's table as it is on disk now, with each row's label, who gave it and how its
/// text was chosen. `predictions` is empty, or has one for each text of the corpus. The file's name
/// says the format. Gives what the user must be told. Throws UsageError.
std::vector<std::string> export_table(const Project& project, const Labels& labels,
                                      std::span<const Prediction> predictions,
                                      const std::filesystem::path& file);

/// Throws the UsageError that export_table() would, and writes nothing.
void check_export(const Project& project, const std::filesystem::path& file);

/// The data's name without its extensions, for what is made of it.
std::string stem_of(const Options& options);
/// The data's own format if that can be written, and else "csv".
std::string usual_format(const Options& options);
/// STEM + `ending`, or else the first of STEM-2, STEM-3 and so on that is not taken.
std::string numbered_name(const std::string& stem, const std::string& ending,
                          const std::function<bool(const std::string&)>& is_taken);
/// STEM-labelled.FORMAT in the working folder, with a number if that is taken.
std::filesystem::path unused_table_name(const Options& options, std::string_view format);
/// Throws UsageError unless it is "xlsx", "csv", "tsv", "jsonl" or "parquet".
void check_format(std::string_view format);

}  // namespace leanwatt::jobs::labelling

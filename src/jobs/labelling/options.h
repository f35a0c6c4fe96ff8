#pragma once

#include "data/table.h"
#include "jobs/measure/settings.h"
#include "models/classifier.h"

namespace leanwatt::jobs::labelling {

/// What the user said on the command line.
struct Options {
  std::filesystem::path data;
  data::TableOptions table;
  /// They join those that the labelling already has.
  std::vector<std::string> classes;
  /// The columns to show from the start. Without any, all others are shown on request.
  std::vector<std::string> context;
  /// The labelling's key in the ledger. Empty for the file's path.
  std::optional<std::string> name;
  /// The share of the texts that a second person labels too.
  double overlap = 0;
  /// Empty for the usual encoder for the texts' language.
  std::optional<std::string> model;
  models::Recipe recipe;
  /// The final model's folder. Empty for one named after the file.
  std::optional<std::filesystem::path> out;
  MeterSettings meter;
};

}  // namespace leanwatt::jobs::labelling

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "jobs/tuning/tune_command.h"

namespace leanwatt::jobs {

/// A built-in model to tune, and what it learns from.
struct ModelStudy {
  std::string model;
  std::string data;
  /// Further options of `leanwatt train`, as arguments, which every trial gets.
  std::vector<std::string> options;
  /// Where the pick's model is saved.
  std::optional<std::filesystem::path> out;
};

/// A heavy command has already said on stderr why it ended with this status.
struct HeavyFailure {
  int status = 1;
};

/// Tunes the model over its default space, in which `study.params` replace and add parameters.
/// `study.command` holds more options of `leanwatt train`. Throws HeavyFailure.
TunedCommand tune_model(const ModelStudy& model, CommandStudy study, Observer& observer);

}  // namespace leanwatt::jobs

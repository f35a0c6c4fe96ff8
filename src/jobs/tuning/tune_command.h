#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/tuning/command_template.h"
#include "jobs/tuning/command_trial.h"
#include "jobs/tuning/study_run.h"

namespace leanwatt::jobs {

/// A study of a command.
struct CommandStudy {
  /// Without one, the study is named after its command and definition.
  std::optional<std::string> name;
  std::vector<std::string> command;
  /// What an unnamed study is named after, in place of the command's script. It is another study
  /// once this file changes.
  std::optional<std::filesystem::path> subject;
  /// As `--param` takes them.
  std::vector<std::string> params;
  /// As `--start` takes them: "lr=0.01,opt=adam".
  std::vector<std::string> starts;
  std::string metric;
  std::optional<std::string> parse;
  std::optional<tune::Direction> direction;
  /// Its direction, pausing, workers, starts and budget are worked out from the rest.
  tune::Options options;
  std::optional<Budget> budget;
  std::optional<int> workers;
  std::optional<double> gpus_per_trial;
  /// The address of a Ray cluster to run the trials on.
  std::optional<std::string> ray;
  std::optional<double> cpus_per_trial;
  /// What trials on Ray need beside the files that the command names.
  std::vector<std::string> send;
  std::optional<Seconds> trial_timeout;
  /// In bytes.
  std::optional<uint64_t> memory_cap;
  int repeats = 1;
  MeterSettings meter;
};

/// From what `--param` takes. Throws UsageError.
tune::Space space_of(const std::vector<std::string>& declarations);
CommandRules rules_of(const CommandStudy& request, const CommandTemplate& command);

struct TunedCommand {
  /// One for each repeat, up to the one that was interrupted.
  std::vector<Tuned> repeats;
  std::string metric;
  /// The arguments that train the winner's pick from the start. Empty if no trial has a score.
  std::vector<std::string> best_command;
  /// The epoch of the pick's score, where `best_command` trains on past it.
  std::optional<int> stop_after;
};

/// Runs or resumes the study. Throws UsageError before any trial starts, where it can.
TunedCommand tune_command(const CommandStudy& request, Observer& observer);

/// Everything that `leanwatt tune --json` writes.
Json to_json(const TunedCommand& tuned);

}  // namespace leanwatt::jobs

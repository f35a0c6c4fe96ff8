#include "jobs/tuning/tune_command.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.h"
#include "jobs/measure/remote_work.h"
#include "jobs/tuning/command_executor.h"
#include "jobs/tuning/remote/remote_command.h"
#include "jobs/tuning/remote/remote_executor.h"
#include "jobs/tuning/results.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

tune::Config parse_start(std::string_view text, const tune::Space& space) {
  Json values = Json::object();
  for (const std::string_view pair : split(text, ',')) {
    const size_t equals = pair.find('=');
    if (equals == std::string_view::npos) {
      throw UsageError("--start {}: give NAME=VALUE pairs with commas between them.", text);
    }
    values[trim(pair.substr(0, equals))] = trim(pair.substr(equals + 1));
  }
  return space.from_json(values);
}

tune::Options options_of(const CommandStudy& request, const tune::Space& space,
                         const CommandTemplate& command) {
  tune::Options options = request.options;
  options.direction = direction_for(request.metric, request.direction);
  options.pausing = pausing_of(command);
  if (options.algorithm == tune::Algorithm::pbt && options.pausing != tune::Pausing::restart) {
    throw UsageError(
        "PBT copies one trial's weights to another, so the command must use {{checkpoint}} and "
        "{{until}}: load from that folder, train to that epoch, save there and exit.");
  }
  const bool can_freeze =
      request.gpus_per_trial.value_or(0) == 0 && !remote_work_note(request.command);
  if (options.pausing == tune::Pausing::free && !can_freeze) options.pausing = tune::Pausing::never;
  const bool bounded =
      options.max_epochs > 0 || std::ranges::any_of(space.parameters(), &tune::Parameter::epochs);
  if (!bounded && (command.uses("until") || command.uses("max_epochs"))) {
    throw UsageError("a command that uses {{until}} or {{max_epochs}} needs --max-epochs.");
  }
  for (const std::string& start : request.starts)
    options.starts.push_back(parse_start(start, space));
  return options;
}

/// In `python -u train.py --data x.csv` it is train.py: the first file before the long options.
fs::path script_of(const std::vector<std::string>& command) {
  for (const std::string& argument : std::span(command).subspan(1)) {
    std::error_code not_a_path;
    if (argument.starts_with("--")) break;
    if (fs::is_regular_file(argument, not_a_path)) return argument;
  }
  return command.front();
}

/// An unnamed study is named after its script, and is another study once the script is edited.
StoredStudy open(const CommandStudy& request, const tune::Space& space, const Repeat& repeat) {
  Json definition = define_study(space, repeat.options);
  definition["metric"] = request.metric.empty() ? Json() : Json(request.metric);
  definition["parse"] = request.parse ? Json(*request.parse) : Json();
  definition["command"] = shell_line(request.command);
  if (repeat.name) return open_study(*repeat.name, definition, request.meter);
  const fs::path script = request.subject.value_or(script_of(request.command));
  std::error_code missing;
  const auto changed = fs::last_write_time(script, missing).time_since_epoch().count();
  return open_unnamed_study(script.stem(), std::to_string(changed), definition,
                            limits_of(repeat.options, request.budget), request.meter);
}

void add_best_command(TunedCommand& tuned, const CommandTemplate& command) {
  const Tuned& won = winner(tuned.repeats);
  const std::optional<tune::Outcome> best = won.study.best();
  if (!best) return;
  const tune::Config& config = won.study.trials()[best->trial].config;
  const int last_epoch = won.study.last_epoch(config);
  const fs::path fresh = won.folder / fmt::format("retrained-{}", best->trial);
  if (command.uses("checkpoint")) fs::create_directories(fresh);
  tuned.best_command =
      command.fill({{.trial = best->trial, .config = config, .until = best->epochs},
                    last_epoch,
                    trial_seed(won.study.options().seed, best->trial)},
                   fresh);
  if (!command.uses("until") && best->epochs != last_epoch) tuned.stop_after = best->epochs;
}

std::optional<Cluster> cluster_of(const CommandStudy& request) {
  if (!request.ray) {
    if (!request.cpus_per_trial && request.send.empty()) return std::nullopt;
    throw UsageError("--cpus-per-trial and --send are for --ray. Here --workers shares the cores.");
  }
  Cluster cluster{*request.ray, request.workers, useful_workers(request.options)};
  cluster.cpus = request.cpus_per_trial.value_or(cluster.cpus);
  cluster.gpus = request.gpus_per_trial.value_or(cluster.gpus);
  const fs::path ledger = ledger_folder(request.meter);
  cluster.files = files_named(request.command, ledger);
  for (const fs::path path : request.send) {
    if (path.lexically_normal() != ".") {
      cluster.files.push_back(path);
      continue;
    }
    for (const auto& entry : fs::directory_iterator(".")) {
      const std::string name = entry.path().filename();
      if (!name.starts_with('.')) cluster.files.append_range(files_named({&name, 1}, ledger));
    }
  }
  check(cluster);
  return cluster;
}

/// Where a study's trials run: on a cluster, or else in slots of this machine.
struct Place {
  std::optional<Cluster> cluster;
  std::vector<Slot> slots;
};

/// Keeps `metric` up to date with what the trials report.
std::unique_ptr<Executor> executor_for(const CommandStudy& request, const CommandTemplate& command,
                                       const Place& place, StudyRun& run, Observer& observer,
                                       std::string& metric) {
  const auto note = [&observer](const std::string& message) { observer.note(message); };
  const auto learnt = [&run, &metric](const Json& habits) {
    run.journal().remark("habits", habits);
    const std::string name = habits.value("metric", "");
    if (!name.empty() && name != metric) run.journal().remark("metric", metric = name);
  };
  Json habits = Json::object();
  for (const Json& earlier : remarks(run.stored().events, "habits")) habits = earlier;
  for (const Json& earlier : remarks(run.stored().events, "metric")) metric = earlier;
  const tune::Pausing pausing = run.journal().study().options().pausing;
  const fs::path logs = run.stored().folder / "logs";
  if (place.cluster) {
    return std::make_unique<RemoteExecutor>(
        RemoteExecutor::Setup{*place.cluster, describe_command(request, pausing), pausing,
                              request.memory_cap, request.meter, logs, note, habits, learnt},
        run.checkpoints(), run.meter());
  }
  auto executor = std::make_unique<CommandExecutor>(
      CommandExecutor::Setup{command, rules_of(request, command), place.slots, pausing, logs,
                             request.memory_cap, note, learnt},
      run.checkpoints(), run.meter());
  executor->adopt(habits);
  return executor;
}

}  // namespace

tune::Space space_of(const std::vector<std::string>& declarations) {
  if (declarations.empty()) {
    throw UsageError(
        "there is nothing to tune. Declare a parameter, as in --param lr=log:1e-4:1e-1.");
  }
  std::vector<tune::Parameter> parameters;
  parameters.reserve(declarations.size());
  for (const std::string& text : declarations) parameters.push_back(tune::parse_parameter(text));
  return tune::Space(std::move(parameters));
}

CommandRules rules_of(const CommandStudy& request, const CommandTemplate& command) {
  return {ReportFormat(request.metric, request.parse, request.direction), command.uses("until"),
          remote_work_note(request.command).has_value(), request.trial_timeout};
}

TunedCommand tune_command(const CommandStudy& request, Observer& observer) {
  if (request.command.empty()) {
    throw UsageError("give the command to tune after --, as in: -- python train.py --lr {{lr}}");
  }
  const tune::Space space = space_of(request.params);
  const CommandTemplate command(request.command, space);
  Place place{cluster_of(request)};
  if (!place.cluster) place.slots = share_machine(request.workers, request.gpus_per_trial);
  tune::Options shared = options_of(request, space, command);
  shared.workers = place.cluster ? most_remote_jobs : static_cast<int>(place.slots.size());
  const std::optional<std::string> remote = remote_work_note(request.command);
  if (remote) observer.note(*remote);
  rules_of(request, command);  // refuses a bad --parse
  if (!command.added().empty()) {
    observer.note(
        fmt::format("The command gets these arguments added: {}", fmt::join(command.added(), " ")));
  }
  if (shared.pausing == tune::Pausing::never) {
    observer.note(
        "Trials cannot pause without {checkpoint} and {until}. The search will only stop them, and "
        "counts what starting again costs.");
  }

  TunedCommand tuned;
  for (const Repeat& repeat : repeats_of(request.name, shared, request.repeats)) {
    StudyRun run(open(request, space, repeat), space, repeat.options, request.budget,
                 request.meter);
    if (remote) run.meter().note(*remote);
    tuned.metric = request.metric.empty() ? "score" : request.metric;
    const auto executor = executor_for(request, command, place, run, observer, tuned.metric);
    tuned.repeats.push_back(run.run(*executor, observer, Seconds{0}));
    if (tuned.repeats.back().interrupted()) break;
  }
  add_best_command(tuned, command);
  return tuned;
}

Json to_json(const TunedCommand& tuned) {
  Json json = repeats_json(tuned.repeats);
  json["metric"] = tuned.metric;
  json["command"] = tuned.best_command;
  return json;
}

}  // namespace leanwatt::jobs

#include "jobs/tuning/tune_command.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.h"
#include "jobs/measure/remote_work.h"
#include "jobs/tuning/command_executor.h"
#include "jobs/tuning/results.h"

namespace leanwatt::jobs {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Habits, from_zero, numbered, reports_often, overruns)

namespace {

namespace fs = std::filesystem;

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

}  // namespace

TunedCommand tune_command(const CommandStudy& request, Observer& observer) {
  if (request.command.empty()) {
    throw UsageError("give the command to tune after --, as in: -- python train.py --lr {{lr}}");
  }
  const tune::Space space = space_of(request.params);
  const CommandTemplate command(request.command, space);
  const std::vector<Slot> slots = share_machine(request.workers, request.gpus_per_trial);
  tune::Options shared = options_of(request, space, command);
  shared.workers = static_cast<int>(slots.size());
  const std::optional<std::string> remote = remote_work_note(request.command);
  if (remote) observer.note(*remote);
  const CommandRules rules{ReportFormat(request.metric, request.parse, request.direction),
                           command.uses("until"), remote.has_value(), request.trial_timeout};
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
    CommandExecutor::Setup setup{
        command,
        rules,
        slots,
        run.journal().study().options().pausing,
        run.stored().folder / "logs",
        request.memory_cap,
        [&](const std::string& message) { observer.note(message); },
        [&](const Habits& habits) { run.journal().remark("habits", habits); }};
    for (const Json& habits : remarks(run.stored().events, "habits")) setup.rules.habits = habits;
    CommandExecutor executor(std::move(setup), run.checkpoints(), run.meter());
    tuned.repeats.push_back(run.run(executor, observer, Seconds{0}));
    tuned.metric = executor.metric().empty() ? "score" : executor.metric();
    if (tuned.repeats.back().interrupted) break;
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

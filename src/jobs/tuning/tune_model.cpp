#include "jobs/tuning/tune_model.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <fstream>

#include "jobs/tuning/command_template.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

/// Runs in the foreground, on our own streams, and is metered as a run of its own.
Bill run_heavy(Arguments arguments, const std::string& name, const MeterSettings& settings) {
  Meter meter(name, "tune", settings);
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  pid_t child = 0;
  errno =
      posix_spawn(&child, heavy_executable().c_str(), nullptr, nullptr, pointers.data(), environ);
  process::checked(-errno, "starting leanwatt-models");
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) throw HeavyFailure{WIFEXITED(status) ? WEXITSTATUS(status) : 1};
  return meter.stop();
}

std::string flag_of(std::string name) {
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

/// The default space, less what the user fixed or declared anew, and then the user's own.
Arguments merge_params(const Json& defaults, const CommandStudy& study) {
  const auto flag = [](const std::string& text) {
    return flag_of(tune::parse_parameter(text).name);
  };
  Arguments params;
  Arguments own = study.params;
  for (const std::string declaration : defaults) {
    const auto same = std::ranges::find(own, flag(declaration), flag);
    const bool fixed = std::ranges::any_of(study.command, [&](const std::string& argument) {
      return argument.substr(0, argument.find('=')) == flag(declaration);
    });
    if (same == own.end()) {
      if (!fixed) params.push_back(declaration);
    } else if (tune::parse_parameter(declaration).shape) {
      tune::Parameter parameter = tune::parse_parameter(*same);
      parameter.shape = true;
      *same = to_string(parameter);
    }
  }
  params.append_range(own);
  return params;
}

}  // namespace

fs::path heavy_executable(std::string_view name) {
  fs::path path = fs::read_symlink("/proc/self/exe").replace_filename(name);
  if (fs::exists(path)) return path;
  throw UsageError(
      "this needs the built-in models and the table reader, and {} is missing. `./dev build` "
      "builds it.",
      path.string());
}

TunedCommand tune_model(const ModelStudy& model, CommandStudy study, Observer& observer) {
  Arguments common{"--model", model.model, "--data", model.data};
  common.append_range(model.options);

  const process::Descriptor answer(process::checked(memfd_create("plan", 0), "memfd_create"));
  const std::string answer_path = fmt::format("/proc/self/fd/{}", answer.get());
  Arguments ask{"leanwatt", "plan", "--json", answer_path};
  ask.append_range(common);
  Bill extra = run_heavy(ask, "checking " + model.data, study.meter);
  const Json plan = Json::parse(std::ifstream(answer_path));

  study.params = merge_params(plan.at("params"), study);
  if (study.metric.empty()) study.metric = plan.at("metric");
  if (study.options.max_epochs == 0) study.options.max_epochs = plan.at("max_epochs");
  common.append_range(study.command);
  // One seed for all trials, so that they share their validation split.
  common.append_range(
      Arguments{"--seed", std::to_string(study.options.seed), "--epochs", "{max_epochs}"});
  for (const std::string& declaration : study.params) {
    const tune::Parameter parameter = tune::parse_parameter(declaration);
    if (!parameter.epochs)
      common.append_range(Arguments{flag_of(parameter.name), "{" + parameter.name + "}"});
  }
  study.command = {heavy_executable(), "trial",   "--checkpoint",
                   "{checkpoint}",     "--until", "{until}"};
  study.command.append_range(common);
  study.subject = model.data;

  TunedCommand tuned = tune_command(study, observer);
  if (tuned.best_command.empty()) return tuned;
  const Tuned& won = winner(tuned.repeats);
  if (model.out && !tuned.repeats.back().interrupted) {
    Arguments save = tuned.best_command;
    const tune::Outcome best = *won.study.best();
    const auto kept = won.checkpoint(best.trial);
    // A checkpoint that has since got worse is of no use, so the pick is then trained again.
    const double gain = won.study.trials()[best.trial].reports.back().value - best.value;
    const bool minimized = won.study.options().direction == tune::Direction::minimize;
    if (kept && (minimized ? gain <= 0 : gain >= 0)) save[3] = *kept;
    save.append_range(Arguments{"--out", *model.out});
    extra += run_heavy(save, "saving " + model.out->string(), study.meter);
  }
  tuned.repeats.front().bill += extra;
  // The same training as a command for users: `train` takes the data by position.
  Arguments train{"leanwatt", "train", model.data, "--model", model.model, "--out", "model"};
  train.append_range(std::span(tuned.best_command).subspan(10));
  tuned.best_command = train;
  return tuned;
}

}  // namespace leanwatt::jobs

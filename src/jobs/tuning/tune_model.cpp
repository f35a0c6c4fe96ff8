#include "jobs/tuning/tune_model.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>

#include "core/files.h"
#include "core/programs.h"
#include "jobs/tuning/command_template.h"
#include "process/child.h"
#include "process/interrupts.h"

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
  const std::string program = heavy_executable();
  const pid_t parent = getpid();
  const pid_t child = process::checked(fork(), "starting leanwatt-models");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) execv(program.c_str(), pointers.data());
    std::perror(program.c_str());
    _exit(1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status) && !process::interrupted()) {
    throw Error("{} {}.", name, process::describe_status(status));
  }
  if (status != 0) throw HeavyFailure{WIFEXITED(status) ? WEXITSTATUS(status) : 1};
  return meter.stop();
}

std::string flag_of(std::string name) {
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

/// `options` without `--epochs`, which the plan gives back as the last epoch.
Arguments without_epochs(Arguments options) {
  const auto flag = std::ranges::find(options, "--epochs");
  options.erase(flag, std::ranges::next(flag, 2, options.end()));
  std::erase_if(options, [](const std::string& option) { return option.starts_with("--epochs="); });
  return options;
}

/// The default space, less what the user fixed or declared anew, and then the user's own.
Arguments merge_params(const Json& defaults, const CommandStudy& study) {
  const auto flag = [](const std::string& text) {
    return flag_of(tune::parse_parameter(text).name);
  };
  Arguments params;
  Arguments own = study.params;
  if (const auto epochs = std::ranges::find(own, "--epochs", flag); epochs != own.end()) {
    tune::Parameter parameter = tune::parse_parameter(*epochs);
    parameter.epochs = true;
    *epochs = to_string(parameter);
  }
  for (const std::string declaration : defaults) {
    const bool fixed = std::ranges::any_of(study.command, [&](const std::string& argument) {
      return argument.substr(0, argument.find('=')) == flag(declaration);
    });
    if (!fixed && !std::ranges::contains(own, flag(declaration), flag)) {
      params.push_back(declaration);
    }
  }
  params.append_range(own);
  return params;
}

/// The model's own defaults, as a --start. `params` is part of the default space.
std::string usual_start(const Json& values, const Arguments& params) {
  std::string start;
  for (const std::string& declaration : params) {
    const std::string name = tune::parse_parameter(declaration).name;
    start +=
        fmt::format("{}{}={}", start.empty() ? "" : ",", name, values.at(name).get<std::string>());
  }
  return start;
}

/// Asks the heavy half for the model's default space, and has it check the data and the options.
Json plan_for(const ModelStudy& model, const CommandStudy& study, Bill& bill) {
  const process::Descriptor answer(process::checked(memfd_create("plan", 0), "memfd_create"));
  const std::string path = fmt::format("/proc/self/fd/{}", answer.get());
  Arguments ask{"leanwatt", "plan", "--json", path, "--model", model.model, "--data", model.data};
  ask.append_range(study.command);
  if (model.out) ask.append_range(Arguments{"--out", *model.out});
  bill = run_heavy(ask, "checking " + name_alone(model.data), study.meter);
  return Json::parse(std::ifstream(path));
}

/// The options of `leanwatt train` that every trial gets, with placeholders.
Arguments training_options(const CommandStudy& study) {
  Arguments options = without_epochs(study.command);
  // One seed for all trials, so that they share their validation split.
  options.append_range(
      Arguments{"--seed", std::to_string(study.options.seed), "--epochs", "{max_epochs}"});
  for (const std::string& declaration : study.params) {
    const tune::Parameter parameter = tune::parse_parameter(declaration);
    if (parameter.epochs) continue;
    options.append_range(Arguments{flag_of(parameter.name), "{" + parameter.name + "}"});
  }
  return options;
}

Bill save_pick(const TunedCommand& tuned, const fs::path& out, const MeterSettings& settings) {
  const Tuned& won = winner(tuned.repeats);
  const tune::Outcome best = *won.study.best();
  Arguments save = tuned.best_command;
  const auto kept = won.checkpoint(best.trial);
  // A checkpoint that has since got worse is of no use, so the pick is then trained again. But
  // PBT's pick owes its weights to other configurations.
  const double gain = won.study.trials()[best.trial].reports.back().value - best.value;
  const bool minimized = won.study.options().direction == tune::Direction::minimize;
  const bool is_inherited = won.study.options().algorithm == tune::Algorithm::pbt;
  if (kept && (is_inherited || (minimized ? gain <= 0 : gain >= 0))) {
    *std::next(std::ranges::find(save, "--checkpoint")) = *kept;
  }
  save.append_range(Arguments{"--out", out});
  return run_heavy(save, "saving " + name_alone(out), settings);
}

/// A trial writes the model's card, but only the study knows what the model cost.
void add_to_front_matter(const fs::path& card, const std::string& block) {
  std::stringstream written;
  written << std::ifstream(card).rdbuf();
  std::string text = written.str();
  write_file(card, text.insert(text.find('\n') + 1, block));
}

}  // namespace

TunedCommand tune_model(const ModelStudy& model, CommandStudy study, Observer& observer) {
  study.command.insert_range(study.command.begin(), model.options);
  Bill planning;
  const Json plan = plan_for(model, study, planning);
  const bool is_left_to_us = study.params.empty() && study.starts.empty() &&
                             study.options.algorithm == tune::Algorithm::automatic;
  study.params = merge_params(plan.at("params"), study);
  if (is_left_to_us) study.starts = {usual_start(plan.at("start"), study.params)};
  if (study.metric.empty()) study.metric = plan.at("metric");
  const bool tunes_epochs = std::ranges::any_of(
      study.params, [](const std::string& text) { return tune::parse_parameter(text).epochs; });
  if (study.options.max_epochs == 0 && !tunes_epochs) {
    study.options.max_epochs = plan.at("max_epochs");
  }
  const Arguments trial{heavy_executable(), "trial",   "--checkpoint", "{checkpoint}", "--until",
                        "{until}",          "--model", model.model,    "--data",       model.data};
  study.command = training_options(study);
  study.command.insert_range(study.command.begin(), trial);
  study.subject = model.data;

  TunedCommand tuned = tune_command(study, observer);
  tuned.repeats.front().bill += planning;
  if (tuned.best_command.empty()) return tuned;
  if (model.out && !tuned.repeats.back().interrupted()) {
    tuned.repeats.front().bill += save_pick(tuned, *model.out, study.meter);
    add_to_front_matter(
        *model.out / "README.md",
        model_card_block(total_bill(tuned.repeats), plan.at("training_type").get<std::string>()));
  }
  // The same training as a command for users: `train` takes the data by position.
  Arguments train{"leanwatt", "train", model.data, "--model", model.model, "--out", "model"};
  train.append_range(std::span(tuned.best_command).subspan(trial.size()));
  const tune::Study& won = winner(tuned.repeats).study;
  const tune::Outcome best = *won.best();
  if (best.epochs < won.last_epoch(won.trials()[best.trial].config)) {
    train.append_range(Arguments{"--until", std::to_string(best.epochs)});
  }
  tuned.best_command = train;
  return tuned;
}

}  // namespace leanwatt::jobs

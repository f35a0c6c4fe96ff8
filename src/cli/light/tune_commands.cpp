#include <array>
#include <cerrno>
#include <cstdio>
#include <map>

#include "cli/light/commands.h"
#include "cli/light/option_file.h"
#include "cli/light/tune_display.h"
#include "cli/light/tune_summary.h"
#include "core/files.h"
#include "jobs/tuning/tune_model.h"
#include "process/interrupts.h"

namespace leanwatt::cli {
namespace {

/// The options of `leanwatt train` that every trial of a built-in model gets.
constexpr std::array model_options{"text",
                                   "label",
                                   "missing",
                                   "encoding",
                                   "sheet",
                                   "separator",
                                   "quote",
                                   "header",
                                   "skip",
                                   "validation",
                                   "validation-share",
                                   "image-size",
                                   "weights",
                                   "device",
                                   "ragged",
                                   "epochs",
                                   "batch-size",
                                   "lr",
                                   "optimizer",
                                   "dropout",
                                   "l1",
                                   "l2",
                                   "vocabulary-size",
                                   "max-length"};

class TuneCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("command", study_.command, "",
              "A .toml file of these options, or -- and the command. In it, {NAME} stands for a "
              "parameter's value. After each epoch it prints a line like 'leanwatt: epoch=3 "
              "accuracy=0.91', or one that --parse reads");
    flags.add("--name", study_.name, "NAME", "The study's name; the same name resumes it");
    flags.add("--param", study_.params, "NAME=RANGE",
              "float:LO:HI, log:LO:HI, int:LO:HI, logint:LO:HI, or a list with commas. The list "
              "--nesterov, tries a switch on and off");
    flags.add("--start", study_.starts, "NAME=VALUE,...", "A configuration to try first");
    declare_scoring(flags);
    declare_search(flags);
    flags.add("--workers", study_.workers, "N",
              "Trials at once, which share the cores (default 1; on Ray, as many as fit)");
    flags.add("--gpus-per-trial", study_.gpus_per_trial, "X",
              "GPUs for each trial, or a share of one");
    flags.add("--ray", study_.ray, "ADDRESS", "Run the trials on a Ray cluster: auto or HOST:PORT");
    flags.add("--cpus-per-trial", study_.cpus_per_trial, "X",
              "On Ray: CPUs for each trial (default 1)");
    flags.add("--send", study_.send, "PATH",
              "On Ray: a file or folder that trials need, beside those that the command names");
    flags.add("--trial-timeout", timeout_, "TIME", "Fail a trial that reports nothing for so long");
    flags.add("--memory-cap", memory_cap_, "GB", "The most memory for all frozen trials together");
    flags.add("--model", model_, "NAME",
              "Tune a built-in model in place of a command; it takes the options of `train` too");
    flags.add("--data", data_, "PATH", "What the built-in model learns from");
    flags.add("--out", out_, "FOLDER", "Where to save the best built-in model");
    for (const std::string name : model_options) {
      flags.add("--" + name, model_options_[name], "VALUE", "");
    }
  }

  void expand(const Flags& flags, std::vector<std::string>& arguments) override {
    expand_option_file(flags, arguments);
  }

  int run(const CommonOptions& common) override {
    complete(common);
    const std::optional<jobs::ModelStudy> model = model_study();
    process::catch_interrupts();
    TuneDisplay display(study_.budget);
    try {
      const jobs::TunedCommand tuned =
          model ? jobs::tune_model(*model, study_, display) : jobs::tune_command(study_, display);
      display.erase();
      // Whichever of the two cannot be written, the other still is.
      const bool is_printed = std::fputs(tune_summary(tuned).c_str(), stdout) >= 0;
      const int error = errno;
      common.write_json(to_json(tuned));
      if (!is_printed) fail_to_write("the standard output", error);
      if (tuned.repeats.back().interrupted()) return interrupted_status;
      flush_output();
      for (const jobs::Tuned& repeat : tuned.repeats) jobs::mark_as_shown(repeat.folder);
      return 0;
    } catch (const jobs::HeavyFailure& failure) {
      return process::interrupted() ? interrupted_status : failure.status;
    }
  }

 private:
  void declare_scoring(Flags& flags) {
    flags.add("--metric", study_.metric, "NAME", "The reported metric to tune");
    flags.add("--parse", study_.parse, "REGEX",
              "Read scores from any output, one match an epoch, as in 'val_acc: (\\S+)'");
    flags.add_switch("--maximize", maximize_, "Higher is better (the default)");
    flags.add_switch("--minimize", minimize_, "Lower is better");
    flags.add("--score", score_, "last|best|mean",
              with_default("What a trial's reports amount to", score_));
    flags.add("--goal", goal_, "lean|red|green",
              with_default("How energy weighs in the pick", goal_));
    flags.add("--tolerance", study_.options.tolerance, "X",
              with_default("How far below the top score, as a share, lean may pick",
                           study_.options.tolerance));
  }

  void declare_search(Flags& flags) {
    tune::Options& options = study_.options;
    flags.add("--budget", budget_, "AMOUNT",
              "Such as 50Wh, 900J, 10gCO2e or 30min (default about 20 full trainings)");
    flags.add("--trials", options.trials, "N", "The most trials to start");
    flags.add("--target", options.target, "SCORE", "Stop once a trial reaches this score");
    flags.add("--max-epochs", options.max_epochs, "N",
              "The last epoch (default: where the command ends)");
    flags.add("--algorithm", algorithm_, "NAME",
              with_default("auto, asha, hyperband, bohb, pbt, random or grid", algorithm_));
    flags.add(
        "--min-epochs", options.min_epochs, "N",
        with_default("The first rung; for PBT, the epochs between exchanges", options.min_epochs));
    flags.add("--eta", options.eta, "N",
              with_default("One in N trials passes a rung", options.eta));
    flags.add("--population", options.population, "N",
              with_default("PBT's population", options.population));
    flags.add_switch("--allow-duplicates", options.allow_duplicates,
                     "A configuration may run twice");
    flags.add("--repeats", study_.repeats, "N",
              "Run N whole studies, each with its own seed and budget");
  }

  static std::string with_default(std::string_view help, const auto& value) {
    return fmt::format("{} (default {})", help, value);
  }

  void complete(const CommonOptions& common) {
    if (minimize_ && maximize_) throw UsageError("give only one of --minimize and --maximize.");
    if (minimize_) study_.direction = tune::Direction::minimize;
    if (maximize_) study_.direction = tune::Direction::maximize;
    study_.options.algorithm = tune::parse_algorithm(algorithm_);
    study_.options.goal = tune::parse_goal(goal_);
    study_.options.score = tune::parse_score(score_);
    study_.options.seed = common.seed.value_or(study_.options.seed);
    study_.budget = budget_.transform(parse_budget);
    study_.trial_timeout = timeout_.transform(parse_duration);
    study_.memory_cap = memory_cap_.transform(jobs::memory_cap_from_gigabytes);
    study_.meter = common.meter;
  }

  [[nodiscard]] std::optional<jobs::ModelStudy> model_study() const {
    std::vector<std::string> options;
    for (const auto& [name, values] : model_options_) {
      for (const std::string& value : values) options.append_range(std::array{"--" + name, value});
    }
    if (model_ && data_) return jobs::ModelStudy{*model_, *data_, options, out_};
    if (model_ || data_)
      throw UsageError("to tune a built-in model, give both --model and --data.");
    if (options.empty() && !out_) return std::nullopt;
    throw UsageError("{} is for a built-in --model. Your command's own options go after --.",
                     out_ ? "--out" : options.front());
  }

  jobs::CommandStudy study_;
  std::string algorithm_{to_string(study_.options.algorithm)};
  std::string goal_{to_string(study_.options.goal)};
  std::string score_{to_string(study_.options.score)};
  bool minimize_ = false;
  bool maximize_ = false;
  std::optional<std::string> budget_;
  std::optional<std::string> timeout_;
  std::optional<double> memory_cap_;
  std::optional<std::string> model_;
  std::optional<std::string> data_;
  std::optional<std::filesystem::path> out_;
  std::map<std::string, std::vector<std::string>> model_options_;
};

}  // namespace

std::vector<Entry> tune_commands() {
  return {{"tune", "Tune the hyperparameters of a command or a built-in model under a budget",
           [] -> std::unique_ptr<Command> { return std::make_unique<TuneCommand>(); }}};
}

}  // namespace leanwatt::cli

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/heavy/models/commands.h"
#include "cli/heavy/table_flags.h"
#include "core/error.h"
#include "core/files.h"
#include "core/messages.h"
#include "jobs/modelling/choices.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/plan.h"
#include "jobs/modelling/train.h"
#include "jobs/modelling/trial.h"

namespace leanwatt::cli {
namespace {

/// The options that train, plan and trial share.
class TrainFlags {
 public:
  /// `data` is the name of the option or argument that gives the data.
  void declare(Flags& flags, const std::string& data) {
    flags.add(data, options_.data, "DATA", "A table of texts and labels, or a folder of images");
    flags.require(data);
    flags.add("--model", options_.model, "NAME",
              fmt::format("{}, {}, or an encoder's Hugging Face name or folder (default for texts "
                          "MiniLM, by their language)",
                          jobs::efficientnet_name, jobs::bilstm_name));
    declare_recipe(flags);
    flags.add("--device", device_, "auto|cpu|cuda", "Where to compute (default auto)");
    flags.add("--validation", options_.validation, "DATA", "Data to validate on");
    flags.add("--validation-share", options_.validation_share, "X",
              "The share of the data to hold out for validation instead; 0 for none");
    flags.add("--image-size", options_.image_size, "PIXELS",
              "The side of the square that images are scaled to (default their own, 32 to 224)");
    declare_table_flags(flags, options_.table);
  }

  const jobs::TrainOptions& options(const CommonOptions& common) {
    options_.recipe.optimizer = optimizer_.transform(jobs::parse_optimizer);
    options_.recipe.device = jobs::parse_device(device_);
    options_.recipe.seed = common.seed.value_or(0);
    return options_;
  }

 private:
  void declare_recipe(Flags& flags) {
    models::Recipe& recipe = options_.recipe;
    flags.add("--epochs", recipe.epochs, "N", "Passes over the data (default by model and size)");
    flags.add("--batch-size", recipe.batch_size, "N", "Examples a step");
    flags.add("--lr", recipe.lr, "X", "The learning rate at its peak");
    flags.add("--optimizer", optimizer_, "adam|rmsprop|sgd", "The optimiser (default adam)");
    flags.add("--dropout", recipe.dropout, "X", "The share of features dropped in training");
    flags.add("--l1", recipe.l1, "X", "BiLSTM: the L1 penalty");
    flags.add("--l2", recipe.l2, "X", "The L2 penalty; for an encoder, its weight decay");
    flags.add("--vocabulary-size", recipe.vocabulary_size, "N", "BiLSTM: the most words it knows");
    flags.add("--max-length", recipe.max_length, "N", "The most tokens read of a text");
    flags.add("--weights", recipe.weights, "NAME",
              "EfficientNet-B0: timm's weights to start from, by Hugging Face name or folder");
  }

  jobs::TrainOptions options_;
  std::optional<std::string> optimizer_;
  std::string device_ = "auto";
};

class Train final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("--out", out_, "FOLDER", "Where to save the model (default model)");
    flags.add("--name", name_, "NAME", "The run's name in the ledger");
    train_.declare(flags, "data");
    flags.add("--until", until_, "N", "End after this epoch, on the schedule of --epochs");
  }

  int run(const CommonOptions& common) override {
    const jobs::TrainOptions& options = train_.options(common);
    if (!out_ && std::filesystem::exists(folder() / "leanwatt.json")) {
      throw UsageError(
          "{0} holds an earlier model. Say --out {0} to replace it, or name another folder.",
          folder().string());
    }
    const std::string name = name_.value_or("train " + name_alone(options.data));
    return run_metered(name, "train", common, [&](jobs::Meter& meter, Display& display) {
      const jobs::Trained trained = jobs::train(options, folder(), meter, display, until_);
      common.write_json(to_json(trained));
      show(trained, display);
    });
  }

 private:
  [[nodiscard]] std::filesystem::path folder() const { return out_.value_or("model"); }

  void show(const jobs::Trained& trained, Display& display) const {
    display.say(fmt::format("Saved {} in {}: {} classes, learnt from {} examples, after epoch {}.",
                            trained.model, folder().string(), trained.classes.size(),
                            trained.examples, trained.kept.number));
    if (const auto& validation = trained.kept.validation) {
      const stats::Scorer& scores = validation->scores;
      display.say(fmt::format(
          "On {} validation examples: accuracy {:.4f} ± {:.4f}, macro F1 {:.4f}.",
          scores.examples(), scores.accuracy(), scores.accuracy_error(), scores.macro_f1()));
    }
    display.say(summary(*trained.bill));
    if (!trained.collapsed) return;
    print_to_stderr(
        "warning: Training collapsed: the model does no better than guessing, even on "
        "what it was trained on. Try more --epochs than {}, or a lower --lr than {:.3g}.\n",
        *trained.recipe.epochs, *trained.recipe.lr);
  }

  TrainFlags train_;
  std::optional<std::filesystem::path> out_;
  std::optional<std::string> name_;
  std::optional<int> until_;
};

class Plan final : public Command {
 public:
  void declare(Flags& flags) override {
    train_.declare(flags, "--data");
    flags.add("--out", out_, "FOLDER", "Where the study will save its model");
  }

  int run(const CommonOptions& common) override {
    Display display;
    common.write_json(jobs::plan_study(train_.options(common), out_, display));
    return 0;
  }

 private:
  TrainFlags train_;
  std::optional<std::filesystem::path> out_;
};

/// Reports to the tuner, which reads stdout.
class TrialDisplay final : public Display {
 public:
  void finished(const jobs::Epoch& epoch, int /*epochs*/) override {
    const auto& [scores, loss] = *epoch.validation;
    say(fmt::format("leanwatt: epoch={} accuracy={} f1={} loss={}", epoch.number, scores.accuracy(),
                    scores.macro_f1(), loss));
  }
};

/// The pick is saved on the user's terminal, where reports would be noise.
class SavingDisplay final : public Display {
 public:
  void finished(const jobs::Epoch& /*epoch*/, int /*epochs*/) override {}
};

class Trial final : public Command {
 public:
  void declare(Flags& flags) override {
    train_.declare(flags, "--data");
    flags.add("--checkpoint", stretch_.checkpoint, "FOLDER", "The trial's folder");
    flags.add("--until", stretch_.until, "N", "The epoch to pause after");
    flags.add("--out", stretch_.out, "FOLDER", "Where to save the model");
    flags.require("--checkpoint");
    flags.require("--until");
  }

  int run(const CommonOptions& common) override {
    TrialDisplay reporting;
    SavingDisplay saving;
    jobs::run_trial(train_.options(common), stretch_,
                    stretch_.out ? static_cast<Display&>(saving) : reporting);
    return 0;
  }

 private:
  TrainFlags train_;
  jobs::Stretch stretch_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }
std::unique_ptr<Command> plan_command() { return std::make_unique<Plan>(); }
std::unique_ptr<Command> trial_command() { return std::make_unique<Trial>(); }

}  // namespace leanwatt::cli

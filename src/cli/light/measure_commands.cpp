#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/light/commands.h"
#include "cli/light/run_table.h"
#include "core/error.h"
#include "core/files.h"
#include "core/messages.h"
#include "jobs/measure/codecarbon.h"
#include "jobs/measure/doctor.h"
#include "jobs/measure/export.h"
#include "jobs/measure/records.h"
#include "jobs/measure/signal_relay.h"
#include "jobs/measure/wrap.h"

namespace leanwatt::cli {
namespace {

/// Never throws: a closed stderr must not change a wrapped command's exit status.
void say(std::string_view text) { print_to_stderr("leanwatt: {}\n", text); }

class RunCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("command", request_.command, "CMD...", "The command and its arguments, after --");
    flags.add("--name", request_.name, "NAME", "The run's name (default: the command's)");
    flags.add("--budget", budgets_, "AMOUNT", "End the job after 50Wh, 10gCO2e or 30min, say");
    flags.add("--grace", grace_, "TIME", "From a budget's SIGTERM to its SIGKILL (default 10s)");
    flags.add_switch("-q,--quiet", quiet_, "Print no summary");
  }

  /// The command starts at the first word that is not ours, and the parser must not touch it.
  void expand(const Flags& flags, std::vector<std::string>& arguments) override {
    auto word = arguments.begin();
    for (; word != arguments.end() && *word != "--" && word->starts_with('-'); ++word) {
      const bool has_value = flags.arity(*word) >= Flags::Arity::one;
      if (has_value && word + 1 != arguments.end() && word[1] != "--") ++word;
    }
    command_.assign(word + (word != arguments.end() && *word == "--" ? 1 : 0), arguments.end());
    arguments.erase(word, arguments.end());
  }

  int run(const CommonOptions& common) override {
    if (command_.empty())
      throw UsageError("give a command, as in: leanwatt run -- python train.py");
    request_.command = command_;
    for (const std::string& budget : budgets_) request_.budgets.push_back(parse_budget(budget));
    if (grace_) request_.grace = parse_duration(*grace_);
    const auto [run, status, failure] = jobs::wrap(request_, common.meter);
    if (!failure.empty()) say(failure);
    if (failure.empty() && !quiet_) say(printable(run.name) + ": " + summary(run.bill));
    for (const std::string& note : run.bill.notes) say(note);
    try {
      if (common.json) common.write_json(to_json(run));
    } catch (const std::exception& error) {
      say(error.what());
    }
    return jobs::end_like(status);
  }

 private:
  jobs::WrapRequest request_;
  std::vector<std::string> command_;
  std::vector<std::string> budgets_;
  std::optional<std::string> grace_;
  bool quiet_ = false;
};

class RunsCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("runs", names_, "NAME...", "Only the runs with these names or ids");
    flags.add_switch("--all", all_, "Print every run, not only the latest 50");
  }

  int run(const CommonOptions& common) override {
    constexpr size_t few = 50;
    const bool needs_all = all_ || common.json || !names_.empty();
    auto [runs, count] = needs_all ? jobs::LatestRuns{jobs::recorded_runs(common.meter, names_)}
                                   : jobs::latest_runs(common.meter, few);
    count = std::max(count, runs.size());
    if (common.json) common.write_json(jobs::to_json(runs));
    const size_t shown = all_ ? runs.size() : std::min(runs.size(), few);
    if (runs.empty()) say(fmt::format("no runs in {} yet.", ledger_folder(common.meter).string()));
    if (!runs.empty()) fmt::print("{}", run_table(std::span(runs).last(shown)));
    if (shown < count) say(fmt::format("--all shows {} earlier runs.", count - shown));
    return 0;
  }

 private:
  std::vector<std::string> names_;
  bool all_ = false;
};

class ExportCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("runs", request_.names, "NAME...", "The runs, by name or id (default: all)");
    flags.add("--format", format_, "csv|json|codecarbon|model-card",
              "The default follows the name of --out, and is otherwise csv");
    flags.add("-o,--out", out_, "FILE", "Write there instead of on stdout");
    flags.add("--training-type", request_.training_type, "TEXT",
              "For a model card: pre-training or fine-tuning");
  }

  int run(const CommonOptions& common) override {
    request_.format = jobs::export_format(format_, out_);
    const bool card = request_.format == jobs::ExportFormat::model_card;
    if (card && out_) refuse_to_replace_card();
    if (request_.format == jobs::ExportFormat::codecarbon && out_ &&
        jobs::holds_other_emissions(*out_)) {
      throw UsageError("{} holds CodeCarbon's own rows, which would be lost. Choose another name.",
                       out_->string());
    }
    const jobs::Exported exported = jobs::export_runs(request_, common.meter);
    if (out_) write_file(*out_, exported.text);
    if (!out_) fmt::print("{}", exported.text);
    if (common.json) common.write_json(jobs::to_json(exported.runs));
    if (card && exported.runs.size() > 1) {
      say(fmt::format("this is the sum of {} runs. Name runs to choose.", exported.runs.size()));
    }
    return 0;
  }

 private:
  void refuse_to_replace_card() const {
    std::string first_word;
    if (std::filesystem::is_regular_file(*out_)) std::ifstream(*out_) >> first_word;
    if (first_word.empty() || first_word == "co2_eq_emissions:") return;
    throw UsageError(
        "{} holds other text, which would be lost. Leave --out away, and paste the block into the "
        "card's front matter.",
        out_->string());
  }

  jobs::ExportRequest request_;
  std::optional<std::string> format_;
  std::optional<std::filesystem::path> out_;
};

class DoctorCommand : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  int run(const CommonOptions& common) override {
    const jobs::Diagnosis diagnosis = jobs::diagnose(common.meter);
    Json json;
    json["sensors"] = show(diagnosis.sensors);
    fmt::print("What no sensor measures is estimated.\n\n");
    json["setup"] = show(diagnosis.setup);
    common.write_json(json);
    return 0;
  }

 private:
  static Json show(const std::vector<energy::Finding>& findings) {
    Json list = Json::array();
    for (const auto& [name, works, detail, remedy] : findings) {
      fmt::print("{:14} {:4} {}\n", name, works ? "yes" : "no", detail);
      if (!remedy.empty()) fmt::print("{:19} {}\n", "", remedy);
      list.push_back({{"name", name}, {"works", works}, {"detail", detail}, {"remedy", remedy}});
    }
    return list;
  }
};

template <typename T>
std::unique_ptr<Command> make() {
  return std::make_unique<T>();
}

}  // namespace

std::vector<Entry> measure_commands() {
  return {
      {"run", "Run a command, and meter its energy and CO2e", make<RunCommand>},
      {"runs", "List the runs in the ledger", make<RunsCommand>, false},
      {"export", "Write runs as CSV, JSON or a model card's block, for any grid",
       make<ExportCommand>},
      {"doctor", "Say which sensors work here, and how to enable the others", make<DoctorCommand>}};
}

}  // namespace leanwatt::cli

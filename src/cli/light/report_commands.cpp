#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/light/commands.h"
#include "cli/light/comparison_text.h"
#include "core/error.h"
#include "core/text.h"
#include "jobs/reporting/report.h"
#include "report/page.h"

namespace leanwatt::cli {
namespace {

/// The options of the commands that read studies and files of trials.
class ReadingCommand : public Command {
 protected:
  void declare_reading(Flags& flags) {
    flags.add("--metric", metric_, "COLUMN", "The score's column in CSV files");
    flags.add_switch("--minimize", minimize_, "A lower score in those files is better");
    flags.add_switch("--maximize", maximize_, "A higher one is (the default, but not for a loss)");
    flags.add("--country", prices_.country, "NAME", "Price the runs again for this country's grid");
    flags.add("--intensity", prices_.intensity, "G_PER_KWH|CSV", "Or for this carbon intensity");
    flags.add("--pue", prices_.pue, "X", "Price the runs again with this PUE");
  }

  [[nodiscard]] jobs::FileOptions file_options() const {
    if (minimize_ && maximize_) throw UsageError("give --minimize or --maximize, not both.");
    jobs::FileOptions options{metric_};
    if (minimize_) options.direction = tune::Direction::minimize;
    if (maximize_) options.direction = tune::Direction::maximize;
    return options;
  }

  [[nodiscard]] jobs::MeterSettings settings(const CommonOptions& common) const {
    jobs::MeterSettings settings = prices_;
    settings.dir = common.meter.dir;
    return settings;
  }

  std::vector<std::string> names_;

 private:
  std::optional<std::string> metric_;
  bool minimize_ = false;
  bool maximize_ = false;
  jobs::MeterSettings prices_;
};

class CompareCommand : public ReadingCommand {
 public:
  void declare(Flags& flags) override {
    flags.add("groups", names_, "[LABEL=]NAME[,NAME]",
              "Two or more, the baseline first. A NAME is a study, the stem of its --repeats, a "
              "quoted pattern such as 'red-*', or a CSV file of trials");
    declare_reading(flags);
  }

  int run(const CommonOptions& common) override {
    jobs::Archive archive(settings(common));
    const jobs::Comparison comparison =
        jobs::compare(jobs::named_groups(names_, archive, file_options()), common.seed.value_or(0));
    fmt::print("{}", comparison_text(comparison));
    common.write_json(to_json(comparison));
    return 0;
  }
};

class ReportCommand : public ReadingCommand {
 public:
  void declare(Flags& flags) override {
    flags.add("runs", names_, "NAME...",
              "Runs, studies or simulations, or groups as for compare (default: the whole ledger)");
    flags.add("-o,--out", out_, "FILE", "The page to write (default report.html)");
    declare_reading(flags);
  }

  int run(const CommonOptions& common) override {
    const std::filesystem::path file = out_.value_or("report.html");
    const bool meant = out_ && lower(out_->extension().string()).starts_with(".htm");
    if (!meant && report::holds_other_work(file)) {
      throw UsageError("{} is not a report, and would be lost. Give an .html file with --out.",
                       file.string());
    }
    jobs::Archive archive(settings(common));
    const Json content =
        jobs::make_report(names_, archive, file_options(), common.seed.value_or(0));
    report::write_page(content, file);
    fmt::print("{}The report is {}\n", paragraph(content.at("answer").get<std::string>()),
               std::filesystem::absolute(file).string());
    common.write_json(content);
    return 0;
  }

 private:
  std::optional<std::filesystem::path> out_;
};

}  // namespace

std::vector<Entry> report_commands() {
  return {{"report", "Write an HTML report of runs, studies or simulations",
           []() -> std::unique_ptr<Command> { return std::make_unique<ReportCommand>(); }, false},
          {"compare", "Compare studies or CSV files of trials in energy, CO2e and score",
           []() -> std::unique_ptr<Command> { return std::make_unique<CompareCommand>(); }, false}};
}

}  // namespace leanwatt::cli

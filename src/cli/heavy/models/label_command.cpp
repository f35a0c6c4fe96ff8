#include <poll.h>

#include <nlohmann/json.hpp>

#include "cli/heavy/models/commands.h"
#include "cli/heavy/table_flags.h"
#include "core/error.h"
#include "core/messages.h"
#include "core/text.h"
#include "jobs/labelling/overview.h"
#include "jobs/measure/reached.h"
#include "jobs/modelling/choices.h"
#include "jobs/modelling/model_folder.h"
#include "process/interrupts.h"
#include "web/labelling_site.h"

namespace leanwatt::cli {
namespace {

namespace labelling = jobs::labelling;

double parse_overlap(std::string_view said) {
  const std::string_view text = trim(said);
  const bool is_percent = text.ends_with('%');
  const double share =
      parse_number(text.substr(0, text.size() - (is_percent ? 1 : 0))).value_or(-1) /
      (is_percent ? 100 : 1);
  if (share >= 0 && share <= 1) return share;
  throw UsageError("--overlap {}: give a share from 0 to 1, such as 0.2 or 20%.", said);
}

class Label final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("data", options_.data, "TABLE", "A table of texts, of which some may have labels");
    flags.require("data");
    flags.add("--classes", options_.classes, "A,B,C", "The classes; more can be added on the page");
    flags.add("--context", options_.context, "COLUMN",
              "A column to show with each text; may be repeated");
    flags.add("--overlap", overlap_, "SHARE",
              "The share of the texts that a second person labels too, such as 20% (default 0)");
    flags.add("--name", options_.name, "NAME",
              "The labelling's name in the ledger (default the file's path)");
    flags.add("--host", listening_.host, "ADDRESS",
              "Where to listen (default 127.0.0.1, for this machine alone)");
    flags.add("--port", listening_.port, "N", "The port (default 0: the last one, or any)");
    flags.add("--allow-host", listening_.names, "NAME",
              "Another name that this machine goes by; may be repeated");
    flags.add_switch("--finish", finish_,
                     "Serve no page: fine-tune the final model, and write the table with its "
                     "predictions");
    flags.add("--export", table_, "FILE",
              "Serve no page: write the table there, as .xlsx, .csv, .jsonl or .parquet");
    flags.add("--out", options_.out, "FOLDER", "The final model's folder (default NAME-model)");
    flags.add(
        "--model", options_.model, "NAME",
        "An encoder's Hugging Face name or folder (default by the texts' language), or bilstm");
    flags.add("--epochs", options_.recipe.epochs, "N", "The final model's passes over the labels");
    flags.add("--device", device_, "auto|cpu|cuda", "Where to compute (default auto)");
    declare_table_flags(flags, options_.table);
  }

  int run(const CommonOptions& common) override {
    if (options_.out) jobs::PendingModel::check(*options_.out);
    if (options_.recipe.epochs.value_or(1) < 1) {
      throw UsageError("--epochs is {}, but must be at least 1.", *options_.recipe.epochs);
    }
    options_.overlap = parse_overlap(overlap_);
    options_.meter = common.meter;
    options_.recipe.seed = common.seed.value_or(0);
    options_.recipe.device = jobs::parse_device(device_);
    labelling::Project project(options_);
    Display display;
    for (const std::string& note : project.notes()) display.note(note);
    Json overview;
    try {
      overview = finish_ || table_ ? write(project, display) : serve(project, display);
    } catch (const jobs::Interrupted&) {
      display.note("Interrupted, so no table was written. The labels are safe.");
      display.say(summary(project.meter().stop(jobs::RunState::interrupted)));
      return interrupted_status;
    }
    jobs::Reached reached{.labels = overview["labelled"]};
    const Json::json_pointer f1("/finished/f1/value");
    if (overview.contains(f1)) reached.f1 = overview[f1];
    record_reached(project.meter(), reached);
    const jobs::Bill bill = project.meter().stop();
    display.say(summary(bill));
    Json result = to_json(bill);
    result.update(overview);
    common.write_json(result);
    return 0;
  }

 private:
  Json serve(labelling::Project& project, Display& display) const {
    process::catch_interrupts();
    web::LabellingSite site(project, listening_);
    if (!web::is_loopback(listening_.host)) {
      display.note(
          "Anyone who has this address can read and label the texts. It is not encrypted.");
    }
    display.say(site.url());
    print_to_stderr("Open that address in a browser. Labels are saved as you go; Ctrl-C ends.\n");
    // A signal ends the wait at once, unless another thread took it.
    while (!process::interrupted()) poll(nullptr, 0, 1000);
    Json overview = site.overview();
    for (const char* key : {"version", "learning", "troubles", "finishing"}) overview.erase(key);
    display.say(fmt::format("{} of {} texts are labelled. The same command goes on from here.",
                            overview["labelled"].get<size_t>(), project.corpus().size()));
    return overview;
  }

  Json write(labelling::Project& project, Display& display) const {
    const std::filesystem::path table =
        table_.value_or(unused_table_name(options_, usual_format(options_)));
    labelling::Board board(project);
    if (finish_) {
      const auto finished =
          std::make_shared<labelling::Finished>(finish(project, project.labels(), table, display));
      board.finishing.result = finished;
      show(*finished, display);
    } else {
      for (const auto& note : export_table(project, project.labels(), {}, table))
        display.note(note);
    }
    display.say(fmt::format("Wrote {}.", table.string()));
    Json counts = overview(board);
    for (const char* key : {"quick_model", "advice"}) counts.erase(key);
    return counts;
  }

  static void show(const labelling::Finished& finished, Display& display) {
    for (const std::string& note : finished.notes) display.note(note);
    display.say(fmt::format("Saved the model in {}. It learnt from {} labels.",
                            finished.model.string(), finished.labels));
    if (const auto& f1 = finished.f1) {
      display.say(fmt::format("On {} audit texts, its macro F1 is {:.2f} (95%: {:.2f} to {:.2f}).",
                              finished.audited, f1->value, f1->low, f1->high));
    } else {
      display.say(
          fmt::format("Audit texts: {}, which is too few to estimate its F1.", finished.audited));
    }
  }

  labelling::Options options_;
  web::Listening listening_;
  std::string overlap_ = "0";
  std::string device_ = "auto";
  bool finish_ = false;
  std::optional<std::filesystem::path> table_;
};

}  // namespace

std::unique_ptr<Command> label_command() { return std::make_unique<Label>(); }

}  // namespace leanwatt::cli

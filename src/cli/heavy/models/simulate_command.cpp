#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/heavy/models/commands.h"
#include "cli/heavy/models/simulation_table.h"
#include "cli/heavy/table_flags.h"
#include "jobs/active/simulations.h"
#include "jobs/modelling/choices.h"
#include "jobs/simulating/simulate.h"

namespace leanwatt::cli {
namespace {

class Simulate final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("data", options_.data, "DATA", "A table of texts and labels");
    flags.require("data");
    flags.add("--labels", labels_, "N|X%", "The most labels, in rows or of the pool (default 10%)");
    flags.add("--repeats", options_.repeats, "N", "Runs of the active and random arms (default 1)");
    flags.add(
        "--recipe", recipe_, "lean|paper",
        "lean chooses with a proxy and trains once; paper retrains each round (default lean)");
    flags.add("--model", options_.model, "NAME",
              "The encoder, by Hugging Face name or folder (default MiniLM, by the language)");
    flags.add("--strategy", strategy_, "NAME",
              "diverse, breaking-ties, entropy, least-confidence or random (default by recipe)");
    flags.add("--step", options_.step, "N", "Labels a round (default by recipe)");
    flags.add("--pool", pool_, "N|X%", "How much of the pool is looked at (default by recipe)");
    flags.add(
        "--embedder", options_.embedder, "NAME|none",
        "lean: the encoder that embeds the pool (default --model), or none for n-grams alone");
    flags.add_switch("--stream", options_.stream, "lean: decide on each text as it passes, once");
    flags.add_switch("--int8", options_.int8, "paper: query in int8");
    flags.add_switch("--until-settled", options_.until_settled,
                     "Stop early once more labels no longer change the predictions");
    flags.add("--budget", budget_, "AMOUNT", "Stop early to keep the active arm within, say, 5Wh");
    flags.add("--rows", options_.rows, "N", "Use a random sample of the table");
    flags.add("--max-length", options_.max_length, "N", "The most tokens that training reads");
    flags.add("--device", device_, "auto|cpu|cuda", "Where to compute (default auto)");
    flags.add("--out", options_.out, "FILE",
              "Where the chosen rows go (default the ledger's folder)");
    flags.add("--split", options_.split_out, "FILE", "Also write the rows, marked as pool or test");
    flags.add("--name", options_.name, "NAME", "The simulation's name in the ledger");
    declare_table_flags(flags, options_.table);
  }

  int run(const CommonOptions& common) override {
    Display display;
    const auto [name, bill, subset] = jobs::simulate(
        options(common), display, [&](std::string_view arm, int repeat, bool is_stored) {
          const std::string which =
              arm == "full" ? "" : fmt::format(" {}/{}", repeat, options_.repeats);
          display.say(
              fmt::format("{}{}{}", arm, which, is_stored ? ": in the ledger already" : ""));
        });
    const Json simulation = jobs::recorded_simulation(common.meter, name);
    Json result = to_json(bill);
    if (!simulation.is_null()) {
      result.update(simulation);
      display.say(simulation_table(simulation));
    }
    if (subset) {
      result["subset"] = subset->string();
      display.say(fmt::format("The chosen rows are in {}.", subset->string()));
    } else {
      display.note("Interrupted. The same command goes on from here.");
    }
    common.write_json(result);
    display.say("This run, testing included: " + summary(bill));
    return subset ? 0 : interrupted_status;
  }

 private:
  const jobs::SimulateOptions& options(const CommonOptions& common) {
    if (labels_) options_.labels = jobs::Amount::parse("--labels", *labels_);
    if (pool_) options_.pool = jobs::Amount::parse("--pool", *pool_);
    if (recipe_) options_.recipe = jobs::parse_recipe(*recipe_);
    options_.strategy = strategy_.transform(active::parse_strategy);
    options_.budget = budget_.transform(parse_budget);
    options_.device = jobs::parse_device(device_);
    options_.seed = common.seed.value_or(0);
    options_.meter = common.meter;
    return options_;
  }

  jobs::SimulateOptions options_;
  std::optional<std::string> labels_;
  std::optional<std::string> pool_;
  std::optional<std::string> recipe_;
  std::optional<std::string> strategy_;
  std::optional<std::string> budget_;
  std::string device_ = "auto";
};

}  // namespace

std::unique_ptr<Command> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace leanwatt::cli

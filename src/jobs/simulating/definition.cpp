#include "jobs/simulating/definition.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/digest.h"
#include "core/error.h"
#include "core/json_dump.h"
#include "jobs/measure/records.h"
#include "jobs/modelling/families.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

std::string key_of(const Json& facts) { return format_id(digest(dump(facts))); }

std::string first_course(const Json& definition) {
  return definition.at("courses").at("active").at(0);
}

/// All that decides which texts the active arm labels.
Json selection_of(const SimulateOptions& options, size_t pool) {
  return {{"recipe", options.recipe == ActiveRecipe::lean ? "lean" : "paper"},
          {"embedder", options.embedder},
          {"strategy", to_string(*options.strategy)},
          {"most_labels", options.labels.of(pool)},
          {"step", options.step},
          {"pool_share", options.pool.transform([&](Amount some) {
             return some.is_share ? some.value : static_cast<double>(some.of(pool)) / pool;
           })},
          {"int8", options.int8 || options.recipe == ActiveRecipe::lean},
          {"stream", options.stream},
          {"until_settled", options.until_settled},
          {"budget", options.budget.transform([](const Budget& most) { return to_string(most); })}};
}

}  // namespace

void complete(SimulateOptions& options, const Split& split, Watcher& watcher) {
  if (const size_t labels = options.labels.of(split.pool.size()); labels < 2) {
    throw UsageError("--labels comes to {} of the pool's {} texts. Give 2 or more.", labels,
                     split.pool.size());
  }
  if (!options.model) {
    options.model = encoder_for(split.pool.texts);
    watcher.note(default_encoder_note(*options.model));
  }
  if (options.recipe == ActiveRecipe::lean) {
    options.embedder = options.embedder.value_or(*options.model);
    options.strategy = options.strategy.value_or(active::Strategy::diverse);
    return;
  }
  constexpr int papers_step = 50;
  options.strategy = options.strategy.value_or(active::Strategy::breaking_ties);
  options.step = options.step.value_or(papers_step);
  options.pool = options.pool.value_or(Amount{1, true});
}

std::string model_key(const std::string& model) {
  const fs::path weights = fs::path(model) / "model.safetensors";
  if (!fs::exists(weights)) return model;
  return fmt::format("{} {}", fs::canonical(weights).string(),
                     fs::last_write_time(weights).time_since_epoch().count());
}

Json define_simulation(const SimulateOptions& options, const Split& split,
                       const std::string& hardware) {
  const Json selection = selection_of(options, split.pool.size());
  Json definition{{"data", options.data.string()}, {"classes", split.classes},
                  {"pool", split.pool.size()},     {"test", split.test.size()},
                  {"model", *options.model},       {"max_length", options.max_length},
                  {"seed", options.seed},          {"repeats", options.repeats}};
  definition.update(selection);

  const Json training = Json::array({split.digest(), model_key(*options.model), options.max_length,
                                     options.device, options.seed, hardware});
  const Json active = Json::array({training, selection, options.embedder.transform(model_key)});
  // A random arm follows only the sizes of the active arm's rounds, where those are fixed.
  Json random = active;
  if (!options.stream && !options.until_settled && !options.budget) {
    for (const char* key : {"strategy", "pool_share", "int8"}) random[1].erase(key);
  }
  Json& courses = definition["courses"];
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    courses["active"].push_back(key_of({"active", repeat, active}));
    courses["random"].push_back(key_of({"random", repeat, random}));
  }
  courses["full"].push_back(key_of(training));
  return Json::parse(dump(definition));
}

std::string usual_name(const SimulateOptions& options, const Split& split) {
  const std::string file = options.data.filename().string();
  return fmt::format("simulate-{}-{:.8}", file.substr(0, file.find('.')),
                     first_course(define_simulation(options, split, "")));
}

void check_resumable(const std::string& name, const Json& definition,
                     const MeterSettings& settings) {
  for (const Json& row : recorded_rows(settings, "simulations", {{"name", name}})) {
    const Json stored = Json::parse(row.at("definition").get<std::string>());
    if (first_course(stored) == first_course(definition)) continue;
    std::vector<std::string> changes;
    for (const auto& [setting, now] : definition.items()) {
      if (setting == "courses" || setting == "repeats" || stored.at(setting) == now) continue;
      changes.push_back(
          fmt::format("{} was {}, and is now {}", setting, dump(stored.at(setting)), dump(now)));
    }
    if (changes.empty()) changes.emplace_back("its data, its model or the hardware has changed");
    throw UsageError(
        "the simulation '{}' cannot be resumed: {}. Only its repeats may change. Give another "
        "--name for a new one.",
        name, fmt::join(changes, "; "));
  }
}

}  // namespace leanwatt::jobs

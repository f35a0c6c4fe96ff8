#include "jobs/tuning/study_run.h"

#include <algorithm>
#include <cmath>

#include "core/json_dump.h"
#include "jobs/tuning/results.h"

namespace leanwatt::jobs {
namespace {

constexpr int most_repeats = 1000;

/// Budgets in carbon and time get a first worth in energy, which the driver corrects as it goes.
tune::Options with_budget(tune::Options options, const std::optional<Budget>& budget) {
  if (budget) {
    const auto* energy = std::get_if<Joules>(&*budget);
    options.budget = energy != nullptr ? *energy : kilowatt_hour;
  }
  return options;
}

/// An ended study has given up its paused trials, and if asked again may want to train them anew.
std::optional<tune::Study::End> ending_under(const Json& limits, std::span<const Json> events) {
  const auto latest =
      std::ranges::find_last_if(events, [](const Json& row) { return row.at("kind") == "job"; });
  for (const Json& ending : remarks(latest, "ending")) {
    if (ending.at("limits") == limits) return ending.at("why").get<tune::Study::End>();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> Tuned::checkpoint(tune::TrialId trial) const {
  const Checkpoints checkpoints(folder / "checkpoints");
  const auto& reports = study.trials()[trial].reports;
  const int reported = reports.empty() ? 0 : reports.back().epoch;
  if (!checkpoints.saved(trial) || checkpoints.epochs(trial, reported) < reported) return {};
  return checkpoints.folder(trial);
}

Json limits_of(const tune::Options& options, const std::optional<Budget>& budget) {
  return {{"budget", budget ? Json(to_string(*budget)) : Json()},
          {"trials", options.trials ? Json(*options.trials) : Json()},
          {"target", options.target ? Json(*options.target) : Json()}};
}

StudyRun::StudyRun(StoredStudy stored, tune::Space space, tune::Options options,
                   std::optional<Budget> budget, const MeterSettings& settings)
    : stored_(std::move(stored)),
      budget_(budget),
      study_(std::move(space), with_budget(std::move(options), budget)),
      meter_(stored_.name, "tune", settings),
      journal_(study_, stored_.key.empty() ? meter_.id() : stored_.key),
      checkpoints_(stored_.folder / "checkpoints") {
  if (stored_.key.empty()) {
    for (Json& event : stored_.events) event["study"] = meter_.id();
    if (!stored_.events.empty()) meter_.record("events", stored_.events);
    Json definition = stored_.definition;
    definition["events"] = meter_.id();
    meter_.record("studies", {{"name", stored_.name}, {"definition", dump(definition)}});
  }
  journal_.restore(stored_.events);
  journal_.remark("run", meter_.id());
  meter_.record("events", journal_.take_rows());
}

Tuned StudyRun::run(Executor& executor, Observer& observer, Seconds write_delay) {
  if (!study_.trials().empty()) {
    observer.note(fmt::format("Resuming the study {}: {} trials and {} so far.", stored_.name,
                              study_.trials().size(), to_string(stored_.earlier.energy.total())));
  }
  const Json limits = limits_of(study_.options(), budget_);
  const auto close = [&](std::string_view kind) {
    journal_.remark(kind, limits);
    meter_.record("events", journal_.take_rows());
  };
  Driver driver({journal_, executor, checkpoints_, meter_, observer, budget_, stored_.earlier,
                 write_delay, ending_under(limits, stored_.events)});
  std::optional<tune::Study::End> ending;
  try {
    ending = driver.run();
  } catch (...) {
    close("error");
    throw;
  }
  if (ending) {
    journal_.remark("ending", {{"why", *ending}, {"limits", limits}});
    close("end");
  }
  Bill bill = meter_.stop(ending ? RunState::done : RunState::interrupted);
  bill += stored_.earlier;
  return {stored_.name, stored_.folder, std::move(study_), bill, ending};
}

std::vector<Repeat> repeats_of(const std::optional<std::string>& name, const tune::Options& options,
                               int repeats) {
  if (repeats < 1 || repeats > most_repeats) {
    throw UsageError("--repeats {}: give a number from 1 to {}.", repeats, most_repeats);
  }
  std::vector<Repeat> all(repeats, {name, options});
  for (int i = 0; i < repeats; ++i) {
    all[i].options.seed += i;
    if (name && repeats > 1) *all[i].name += fmt::format("-{}", i + 1);
  }
  return all;
}

const Tuned& winner(std::span<const Tuned> repeats) {
  return *std::ranges::max_element(repeats, {}, [](const Tuned& tuned) -> double {
    const std::optional<tune::Outcome> best = tuned.study.best();
    if (!best) return -INFINITY;
    return tuned.study.options().direction == tune::Direction::minimize ? -best->value
                                                                        : best->value;
  });
}

Bill total_bill(std::span<const Tuned> repeats) {
  Bill total = repeats.front().bill;
  for (const Tuned& tuned : repeats.subspan(1)) total += tuned.bill;
  return total;
}

Json repeats_json(std::span<const Tuned> repeats) {
  const auto study_json = [](const Tuned& tuned, const Bill& bill) {
    Json json{{"name", tuned.name}};
    json.update(to_json(bill));
    json["ended"] = tuned.ended();
    json.update(results_json(tuned.study));
    for (const char* pick : {"best", "top"}) {
      if (json[pick].is_null()) continue;
      const auto folder = tuned.checkpoint(json[pick]["trial"]);
      json[pick]["checkpoint"] = folder ? Json(folder->string()) : Json();
    }
    return json;
  };
  Json json = study_json(winner(repeats), total_bill(repeats));
  if (repeats.size() == 1) return json;
  for (const Tuned& tuned : repeats) json["repeats"].push_back(study_json(tuned, tuned.bill));
  return json;
}

}  // namespace leanwatt::jobs

#include "jobs/simulating/simulate.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/digest.h"
#include "core/error.h"
#include "core/files.h"
#include "core/json_dump.h"
#include "core/random.h"
#include "jobs/measure/records.h"
#include "jobs/simulating/arms.h"
#include "jobs/simulating/definition.h"
#include "jobs/simulating/fine_tuning.h"
#include "jobs/simulating/subset.h"

namespace leanwatt::jobs {
namespace {

void run_full(const Bench& bench, Course& course) {
  FineTuning tuning(bench, bench.split.pool,
                    {.recipe = bench.usual_recipe(bench.options.seed), .name = course.key});
  Round round{.labels = bench.split.pool.size(),
              .train = tuning.cost(),
              .ending = std::string(to_string(active::Ending::pool))};
  bench.evaluate(round, tuning.model());
  course.add(bench.meter, std::move(round));
  tuning.forget();
}

/// Downloads, and the libraries' first use, would else be charged to whichever arm comes first.
void warm_up(const Bench& bench) {
  const SimulateOptions& options = bench.options;
  const data::Examples few = pick(bench.split.pool, std::array<size_t, 2>{0, 1});
  models::start_encoder(*options.model, {&few, bench.split.classes}, bench.usual_recipe(0));
  if (options.embedder.value_or("none") == "none") return;
  models::load_embedder(*options.embedder, {options.device})->embed(few.texts);
}

void run_arms(const Bench& bench, const Json& courses, const OnCourse& on_course) {
  const SimulateOptions& options = bench.options;
  bool is_warm = false;
  const auto take = [&](const char* arm, int repeat, auto run) {
    Course course(options.meter, courses.at(arm).at(repeat));
    if (!course.is_finished() && !std::exchange(is_warm, true)) warm_up(bench);
    on_course(arm, repeat + 1, course.is_finished());
    if (course.is_finished()) return course;
    run(course);
    if (!Course(options.meter, course.key).is_finished()) {
      throw Error("the simulation keeps its results in {}, which cannot be written.",
                  ledger_folder(options.meter).string());
    }
    return course;
  };
  const bool is_lean = options.recipe == ActiveRecipe::lean;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    const uint64_t seed = Random(options.seed, repeat).bits();
    const Course active = take("active", repeat, [&](Course& course) {
      (is_lean ? run_lean_active : run_paper_active)(bench, seed, course);
    });
    take("random", repeat, [&](Course& course) {
      (is_lean ? run_lean_random : run_paper_random)(bench, seed, active, course);
    });
  }
  take("full", 0, [&](Course& course) { run_full(bench, course); });
}

/// What decides the cost of the same work.
std::string hardware_of(Meter& meter, const MeterSettings& settings) {
  const Json facts = recorded_hardware(settings).value(meter.run().hardware, Json::object());
  std::string text;
  for (const char* key : {"cpu", "cpu_power", "gpus", "sensors"}) {
    text += dump(facts.value(key, Json()));
  }
  const MeterSettings given = complete(settings);
  for (const auto& figure : {given.memory_watts, given.gpu_tdp, given.gpu_utilization}) {
    if (figure) text += fmt::format(" {}", *figure);
  }
  return text;
}

}  // namespace

Simulated simulate(SimulateOptions options, Watcher& watcher, const OnCourse& on_course) {
  options.check();
  const data::Dataset dataset(options.data, options.table);
  if (options.out) check_subset(dataset, *options.out);
  if (options.split_out) check_subset(dataset, *options.split_out);
  const Split split = split_table(dataset, options.rows.value_or(INT32_MAX), options.seed, watcher);
  complete(options, split, watcher);

  Simulated result{options.name.value_or(usual_name(options, split))};
  Meter meter(result.name, "simulate", options.meter, {.with_start_up = true});
  const std::string hardware = hardware_of(meter, options.meter);
  const Json definition = define_simulation(options, split, hardware);
  check_resumable(result.name, definition, options.meter);
  const std::filesystem::path folder = ledger_folder(options.meter) / "simulations";
  std::error_code unmade;
  std::filesystem::create_directories(folder, unmade);
  if (unmade) fail_to_write(folder, unmade.value());
  const Bench bench{options,
                    split,
                    folder / "cache" / format_id(split.digest()),
                    model_key(options.embedder.value_or("")) + hardware,
                    meter,
                    watcher};
  // A model that cannot be loaded must not take the name.
  bool is_recorded = false;
  const auto record = [&] {
    if (std::exchange(is_recorded, true)) return;
    meter.record("simulations",
                 {{"name", result.name}, {"run", meter.id()}, {"definition", definition}});
  };
  try {
    if (options.split_out) write_split(dataset, split, *options.split_out, watcher);
    run_arms(bench, definition.at("courses"),
             [&](auto... course) { record(), on_course(course...); });
    const Course first(options.meter, definition.at("courses").at("active").at(0));
    const auto out = options.out.value_or(folder / fmt::format("subset-{}.csv", first.key));
    write_subset(dataset, split, first, out, watcher);
    result.subset = out;
  } catch (const Interrupted&) {
    meter.stop(RunState::interrupted);
  }
  result.bill = meter.stop();
  return result;
}

}  // namespace leanwatt::jobs

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "bindings.h"
#include "function_executor.h"
#include "jobs/tuning/progress.h"
#include "jobs/tuning/study_run.h"
#include "meter_settings.h"
#include "options.h"
#include "tune_on_ray.h"
#include "without_gil.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;

/// How long the reports of a study that cannot be resumed may wait to be written.
constexpr Seconds unnamed_write_delay{2};

/// Writes to sys.stderr, which a notebook shows.
class Console final : public jobs::Observer {
 public:
  Console(std::function<bool()> interrupted, std::optional<Budget> budget, bool verbose)
      : interrupted_(std::move(interrupted)), lines_(budget), verbose_(verbose) {}

  void note(const std::string& message) override {
    const WithGil gil;
    or_await_exit([&] { PySys_FormatStderr("leanwatt: %s\n", message.c_str()); });
  }
  void progress(const tune::Study& study, const jobs::Bill& bill) override {
    if (!verbose_) return;
    if (const auto line = lines_.next(study, bill)) note(*line);
  }
  bool interrupted() override { return interrupted_(); }

 private:
  std::function<bool()> interrupted_;
  jobs::ProgressLines lines_;
  bool verbose_;
};

/// Gives the caller's random generators back as they were, however the study ends.
struct KeptRandomState {
  RandomState state = RandomState::capture();
  ~KeptRandomState() { state.restore(); }
};

/// Results as Python objects, with the user's own objects among the parameters.
nb::object to_python(const Json& json, const SearchSpace& space) {
  if (json.is_array()) {
    nb::list items;
    for (const Json& item : json) items.append(to_python(item, space));
    return items;
  }
  if (json.is_object()) {
    nb::dict fields;
    for (const auto& [key, value] : json.items()) {
      fields[key.c_str()] =
          key == "params" ? space.params(space.space().from_json(value)) : to_python(value, space);
    }
    return fields;
  }
  if (json.is_string()) return nb::cast(json.get<std::string>());
  if (json.is_number_integer()) return nb::int_(json.get<int64_t>());
  if (json.is_number()) return nb::float_(json.get<double>());
  return nb::none();
}

struct Request {
  nb::callable function;
  SearchSpace space;
  std::optional<std::string> name;
  std::optional<Budget> budget;
  std::optional<uint64_t> memory_cap;
  bool verbose = true;
  jobs::MeterSettings meter;
  std::optional<jobs::Cluster> cluster;
};

jobs::Tuned run_study(const Request& request, const std::optional<std::string>& name,
                      const tune::Options& options) {
  const tune::Space& space = request.space.space();
  const std::string function =
      nb::str(nb::getattr(request.function, "__name__", nb::str("function"))).c_str();
  Json definition = jobs::define_study(space, options);
  definition["function"] = function;
  jobs::StudyRun run(name ? jobs::open_study(*name, definition, request.meter)
                          : jobs::new_study(function, definition, request.meter),
                     space, options, request.budget, request.meter);
  const Seconds write_delay = name ? Seconds{} : unnamed_write_delay;
  if (request.cluster) {
    Signals signals;
    Console console([&] { return signals.interrupted(); }, request.budget, request.verbose);
    jobs::RemoteExecutor executor(
        {.cluster = *request.cluster,
         .memory_cap = request.memory_cap,
         .settings = request.meter,
         .note = [&](const std::string& message) { console.note(message); }},
        run.checkpoints(), run.meter());
    const WithoutGil unlocked;
    jobs::Tuned tuned = run.run(executor, console, write_delay);
    signals.rethrow();
    return tuned;
  }
  FunctionExecutor executor(request.function, request.space, request.memory_cap, run.checkpoints(),
                            run.meter());
  Console console([&] { return executor.interrupted(); }, request.budget, request.verbose);
  try {
    return run.run(executor, console, write_delay);
  } catch (const jobs::TrialsFail&) {
    const nb::object& cause = executor.first_exception();
    if (!cause) throw;
    cause.attr("add_note")("leanwatt: no trial succeeded. This is the first one's error.");
    PyErr_SetRaisedException(cause.inc_ref().ptr());
    throw nb::python_error();
  }
}

nb::dict tune_function(nb::callable function, nb::handle space,
                       const std::optional<std::string>& name,
                       const std::optional<std::string>& budget, int repeats,
                       std::optional<double> memory_cap, bool verbose, nb::handle link,
                       nb::dict keywords) {
  Request request{std::move(function),
                  SearchSpace(space),
                  name,
                  budget.transform(parse_budget),
                  memory_cap.transform(jobs::memory_cap_from_gigabytes),
                  verbose,
                  take_meter_settings(keywords)};
  request.cluster = take_cluster(link, request.space, keywords);
  tune::Options shared = read_options(request.space, keywords);
  if (shared.workers != 1 || shared.pausing != tune::Pausing::free) {
    throw UsageError(
        "without ray=, lw.tune takes neither workers= nor pausing=: its trials take turns in this "
        "process. To run several at once, give ray=, or use `leanwatt tune --workers N`.");
  }
  if (request.cluster) {
    shared.workers = jobs::most_remote_jobs;
    request.cluster->useful_workers = jobs::useful_workers(shared);
  }
  const KeptRandomState kept;
  std::vector<jobs::Tuned> tuned;
  for (const jobs::Repeat& repeat : jobs::repeats_of(name, shared, repeats)) {
    tuned.push_back(run_study(request, repeat.name, repeat.options));
    if (tuned.back().interrupted()) break;
  }
  return nb::cast<nb::dict>(to_python(jobs::repeats_json(tuned), request.space));
}

std::filesystem::path checkpoint_of(const Trial& trial) {
  const auto checkpoints = trial.checkpoints.lock();
  if (!checkpoints) throw UsageError("the study is over. Use result.best.checkpoint instead.");
  return (*checkpoints)->open(trial.assignment.job.trial);
}

void bind_trial(nb::module_& module) {
  nb::class_<Trial>(module, "Trial", "What lw.tune gives to the function that it tunes.")
      .def_ro("params", &Trial::params, "The values to train with, by name.")
      .def_prop_ro(
          "number", [](const Trial& self) { return self.assignment.job.trial; }, "From 0.")
      .def_prop_ro(
          "seed", [](const Trial& self) { return self.assignment.seed; },
          "Its own seed, which follows from the study's.")
      .def_prop_ro(
          "max_epochs",
          [](const Trial& self) {
            const int last = self.assignment.last_epoch;
            return last > 0 ? std::optional(last) : std::nullopt;
          },
          "Its last epoch, for learning-rate schedules. None where that is not known.")
      .def_prop_ro("checkpoint", checkpoint_of,
                   "Its folder. Save there before each yield, and load from there if start > 0.")
      .def_ro("start", &Trial::start, "The epochs that its checkpoint held when it was called.")
      .def("__repr__", [](const Trial& self) {
        return nb::str("Trial(number={}, params={})")
            .format(self.assignment.job.trial, self.params);
      });
}

}  // namespace

void bind_tune(nb::module_& module) {
  using namespace nb::literals;
  bind_trial(module);
  module.def("tune", tune_function, "function"_a, "space"_a.none(), "name"_a.none(),
             "budget"_a.none(), "repeats"_a, "memory_cap"_a.none(), "verbose"_a, "link"_a.none(),
             "keywords"_a);
}

}  // namespace leanwatt::python

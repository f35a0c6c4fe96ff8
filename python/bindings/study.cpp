#include "tune/study.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "core/budget.h"
#include "core/error.h"
#include "jobs/tuning/report_format.h"
#include "options.h"
#include "space.h"

namespace leanwatt::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

using BudgetArgument = std::optional<std::variant<double, std::string>>;

struct Job {
  int trial = 0;
  nb::dict params;
  int start = 0;
  int until = 0;
  std::optional<int> parent;
};

struct TrialRecord {
  int trial = 0;
  nb::dict params;
  std::string_view state;
  std::optional<int> parent;
  int epochs = 0;
  std::optional<double> value;
  double joules = 0;
};

tune::Options study_options(const SearchSpace& space, const BudgetArgument& budget,
                            const nb::dict& keywords) {
  tune::Options options = read_options(space, keywords);
  // Whoever asks again before telling has another worker.
  if (!keywords.contains("workers")) options.workers = tune::Options::epoch_limit;
  if (!budget) return options;
  const auto* text = std::get_if<std::string>(&*budget);
  const Budget amount = text ? parse_budget(*text) : Joules{std::get<double>(*budget)};
  if (!std::holds_alternative<Joules>(amount)) {
    throw UsageError(
        "a Study has no clock and no meter, so its budget is energy, such as '900J', not '{}'. "
        "lw.tune takes any budget.",
        *text);
  }
  options.budget = std::get<Joules>(amount);
  return options;
}

struct Study {
  SearchSpace space;
  tune::Study core;

  Study(nb::handle parameters, const BudgetArgument& budget, const nb::kwargs& keywords)
      : space(parameters), core(space.space(), study_options(space, budget, keywords)) {}

  [[nodiscard]] std::optional<Job> view(const std::optional<tune::Job>& job) const {
    if (!job) return std::nullopt;
    return Job{job->trial, space.params(job->config), job->start, job->until, job->parent};
  }

  [[nodiscard]] TrialRecord view(const tune::Trial& trial) const {
    const auto outcome = core.outcome(trial.id);
    return {trial.id,
            space.params(trial.config),
            to_string(trial.state),
            trial.parent,
            trial.reports.empty() ? 0 : trial.reports.back().epoch,
            outcome ? std::optional(outcome->value) : std::nullopt,
            trial.energy.value};
  }

  [[nodiscard]] std::optional<TrialRecord> view(const std::optional<tune::Outcome>& outcome) const {
    if (!outcome) return std::nullopt;
    TrialRecord record = view(core.trials()[outcome->trial]);
    record.epochs = outcome->epochs;
    record.value = outcome->value;
    record.joules = outcome->energy.value;
    return record;
  }

  [[nodiscard]] std::vector<TrialRecord> trials() const {
    std::vector<TrialRecord> records;
    for (const tune::Trial& trial : core.trials()) records.push_back(view(trial));
    return records;
  }

  [[nodiscard]] std::vector<TrialRecord> pareto() const {
    std::vector<TrialRecord> records;
    for (const tune::Outcome& outcome : core.pareto()) records.push_back(*view(outcome));
    return records;
  }

  [[nodiscard]] std::vector<std::pair<int, nb::dict>> schedule(int trial) const {
    std::vector<std::pair<int, nb::dict>> stages;
    for (const auto& [epoch, config] : core.schedule(trial)) {
      stages.emplace_back(epoch, space.params(config));
    }
    return stages;
  }

  void tell(int trial, int epoch, double value, std::optional<double> joules) {
    if (!joules && core.options().budget) {
      throw UsageError("this study has an energy budget, so tell() needs joules=.");
    }
    core.tell(trial, epoch, value, Joules{joules.value_or(0)});
  }
};

void bind_records(nb::module_& module) {
  nb::class_<Job>(module, "Job", "An order to train a trial from epoch start + 1 to epoch until.")
      .def_ro("trial", &Job::trial, "The trial's number, from 0.")
      .def_ro("params", &Job::params, "The values to train with, by name.")
      .def_ro("start", &Job::start, "The epochs that its state already holds.")
      .def_ro("until", &Job::until, "The epoch to pause after.")
      .def_ro("parent", &Job::parent, "PBT: the trial whose state this new one starts from.")
      .def("__repr__", [](const Job& self) {
        return nb::str("Job(trial={}, params={}, start={}, until={}, parent={})")
            .format(self.trial, self.params, self.start, self.until, self.parent);
      });
  nb::class_<TrialRecord>(module, "TrialRecord", "What training params for some epochs came to.")
      .def_ro("trial", &TrialRecord::trial, "Its number, from 0.")
      .def_ro("params", &TrialRecord::params, "The values that it trained with, by name.")
      .def_ro("state", &TrialRecord::state, "running, paused, stopped, done or failed.")
      .def_ro("parent", &TrialRecord::parent, "PBT: the trial whose state it started from.")
      .def_ro("epochs", &TrialRecord::epochs, "The epochs that it trained for.")
      .def_ro("value", &TrialRecord::value, "Its score. None if it failed or has not reported.")
      .def_ro("joules", &TrialRecord::joules, "Its energy.")
      .def_prop_ro(
          "energy_wh", [](const TrialRecord& self) { return Joules{self.joules} / watt_hour; },
          "The same, in watt-hours.")
      .def("__repr__", [](const TrialRecord& self) {
        return nb::str(
                   "TrialRecord(trial={}, params={}, state={!r}, epochs={}, value={}, joules={})")
            .format(self.trial, self.params, self.state, self.epochs, self.value, self.joules);
      });
}

}  // namespace

void bind_study(nb::module_& module) {
  bind_space(module);
  bind_records(module);
  nb::class_<Study>(module, "Study", "A search in memory, driven by ask and tell.")
      .def(nb::init<nb::handle, const BudgetArgument&, const nb::kwargs&>(), "space"_a,
           nb::kw_only(), "budget"_a = nb::none(), "options"_a,
           nb::sig("def __init__(self, space: dict[str, typing.Any], *, "
                   "budget: float | str | None = None, "
                   "**options: typing.Unpack[leanwatt.options.StudyOptions]) -> None"),
           "`space` has a Float, Int or Choice by name. `budget` is joules, or text such as "
           "'50Wh'. StudyOptions has the other keywords. A mistake raises ValueError.")
      .def(
          "ask", [](Study& self) { return self.view(self.core.ask()); },
          "The next job. None when the study is done, or while it must wait for a tell.")
      .def(
          "extend", [](Study& self, int trial) { return self.view(self.core.extend(trial)); },
          "trial"_a,
          "With pausing='never': the job that continues a trial at its until, or None to end it.")
      .def("tell", &Study::tell, "trial"_a, "epoch"_a, "value"_a, "joules"_a = nb::none(),
           "One epoch's score and energy. NaN fails the trial.")
      .def(
          "finish", [](Study& self, int trial) { self.core.finish(trial); }, "trial"_a,
          "The trial ended by itself, before its job's until.")
      .def(
          "fail", [](Study& self, int trial) { self.core.fail(trial); }, "trial"_a,
          "The trial crashed.")
      .def(
          "lost", [](Study& self, int trial) { self.core.lost(trial); }, "trial"_a,
          "The trial's state is gone, so its next job starts from epoch 0.")
      .def(
          "thought", [](Study& self, double joules) { self.core.thought(Joules{joules}); },
          "joules"_a, "Energy that asking took. `auto` thinks less where that is a large share.")
      .def(
          "take_released", [](Study& self) { return self.core.take_released(); },
          "Trials whose state is no longer needed, each given once.")
      .def("schedule", &Study::schedule, "trial"_a,
           "(epoch, params) for each configuration that the trial's weights went through.")
      .def_prop_ro(
          "done", [](const Study& self) { return self.core.end().has_value(); },
          "Whether no more jobs will be given out.")
      .def_prop_ro(
          "end",
          [](const Study& self) {
            return self.core.end().transform([](auto end) { return to_string(end); });
          },
          "Why it is done: budget, trials, target, exhausted or converged.")
      .def_prop_ro(
          "joules", [](const Study& self) { return self.core.spent().value; },
          "The energy spent so far.")
      .def_prop_ro("trials", &Study::trials, "Every trial so far, by number.")
      .def_prop_ro(
          "best", [](const Study& self) { return self.view(self.core.best()); }, "The goal's pick.")
      .def_prop_ro(
          "top", [](const Study& self) { return self.view(self.core.top()); }, "The highest score.")
      .def_prop_ro("pareto", &Study::pareto, "The front of score against energy, cheapest first.");
  module.def(
      "check_maximised", [](std::string_view metric) { jobs::direction_for(metric, std::nullopt); },
      "metric"_a, "Raises ValueError if `metric` sounds like one to minimise.");
}

}  // namespace leanwatt::python

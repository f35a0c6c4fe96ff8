#include "jobs/reporting/sample.h"

#include <algorithm>
#include <cmath>

namespace leanwatt::jobs {

const Column* find_column(std::span<const Column> columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

Sample sample_of(const PastStudy& past) {
  const tune::Study& study = past.study;
  const std::optional<tune::Outcome> pick = study.best();
  Sample sample{.name = past.name,
                .direction = study.options().direction,
                .totals = {{energy_column, {past.bill.energy.total() / watt_hour}},
                           {carbon_column, {past.bill.carbon.value}},
                           {"seconds", {past.bill.time.value}},
                           {"cpu_seconds", {past.bill.energy.cpu_time.value}},
                           {"trials", {static_cast<double>(study.trials().size())}}},
                .sources = {std::string(to_string(past.bill.energy.source()))},
                .hardware = past.hardware,
                .study = &past};
  sample.score = find_column(sample.totals, past.metric) == nullptr ? past.metric : "score";
  sample.totals.push_back({sample.score, {pick ? pick->value : NAN}});
  sample.trials = {{energy_column}, {carbon_column}, {sample.score}};
  for (const tune::Trial& trial : study.trials()) {
    const std::optional<tune::Outcome> outcome = study.outcome(trial.id);
    sample.trials[0].values.push_back(trial.energy / watt_hour);
    sample.trials[1].values.push_back(past.carbon(trial.energy).value);
    sample.trials[2].values.push_back(outcome ? outcome->value : NAN);
  }
  return sample;
}

}  // namespace leanwatt::jobs

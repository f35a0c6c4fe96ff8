// A CSV file of trials, as `compare` and `report` read it.

#include "fuzz.h"
#include "jobs/reporting/sample.h"

void leanwatt::fuzz::run(Input input) {
  const auto metric = input.pick<std::optional<std::string>>({{}, "My F1"});
  const jobs::Sample sample = jobs::read_sample(save("t.csv", input.rest()), {metric});
  for (const jobs::Column& column : sample.trials) {
    expect(column.values.size() == sample.trials[0].values.size(), "each trial has every column");
  }
}

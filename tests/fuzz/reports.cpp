// --metric, --parse, and then a trial's output, piece by piece as a pipe gives it.

#include "fuzz.h"
#include "jobs/tuning/report_format.h"
#include "jobs/tuning/trial_output.h"

void leanwatt::fuzz::run(Input input) {
  const std::string metric(input.piece());
  const std::string expression(input.piece());
  jobs::ReportFormat format(metric, expression.empty() ? std::nullopt : std::optional(expression),
                            {});
  jobs::TrialOutput output(save("log", ""), "train");
  while (!input.rest().empty()) {
    const std::string_view bytes = input.piece();
    for (const std::string& line : output.add(process::Child::out, bytes, input.rest().empty())) {
      const auto reading = format.read(line);
      expect(!reading || reading->epoch.value_or(0) >= 0, "an epoch is not negative");
      std::ignore = format.read_plain(line);
    }
  }
  expect(!format.explain_silence().empty(), "silence is explained");
  expect(!output.last_words().contains('\x1b'), "last words cannot steer a terminal");
}

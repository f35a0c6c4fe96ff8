#include "jobs/active/rounds.h"

#include <nlohmann/json.hpp>

#include "jobs/measure/records.h"

namespace leanwatt::jobs {

Course::Course(const MeterSettings& settings, std::string course_key) : key(std::move(course_key)) {
  for (const Json& row : recorded_rows(settings, "rounds", {{"course", key}})) {
    // Later rows are left from an attempt that was begun again, or follow one that was lost.
    if (is_finished() || row.at("number") != rounds.size() + 1) break;
    const auto parsed = [&](const char* name) {
      return Json::parse(row.at(name).get<std::string>());
    };
    const auto score = [&](const char* name) {
      return row.at(name).is_null() ? std::nullopt : std::optional(row.at(name).get<double>());
    };
    rounds.push_back({row.at("labels"), parsed("chosen"), row.at("model"), score("f1"),
                      score("weighted_f1"), cost_from(parsed("train")), cost_from(parsed("query")),
                      cost_from(parsed("evaluation")), row.at("ending")});
  }
}

void Course::add(Meter& meter, Round round) {
  meter.record("rounds", {{"course", key},
                          {"number", rounds.size() + 1},
                          {"labels", round.labels},
                          {"chosen", round.chosen},
                          {"model", round.model},
                          {"f1", round.f1},
                          {"weighted_f1", round.weighted_f1},
                          {"train", to_json(round.train)},
                          {"query", to_json(round.query)},
                          {"evaluation", to_json(round.evaluation)},
                          {"ending", round.ending}});
  rounds.push_back(std::move(round));
}

}  // namespace leanwatt::jobs

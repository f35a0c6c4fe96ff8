#include <nlohmann/json.hpp>

#include "jobs/reporting/comparison.h"

namespace leanwatt::jobs {
namespace {

Json interval(const stats::Estimate& estimate) {
  return std::isnan(estimate.low) ? Json() : Json::array({estimate.low, estimate.high});
}

Json level_json(const Comparison& comparison, std::span<const Contrast> contrasts) {
  Json json{{"summaries", Json::object()}, {"changes", Json::object()}, {"tests", Json::object()}};
  for (const Contrast& contrast : contrasts) {
    for (size_t i = 0; i < comparison.groups.size(); ++i) {
      const std::string& group = comparison.groups[i].name;
      const stats::Summary& summary = contrast.summaries[i];
      json["summaries"][contrast.column].push_back({{"group", group},
                                                    {"n", summary.count},
                                                    {"mean", summary.mean},
                                                    {"median", summary.median},
                                                    {"sd", std::sqrt(summary.variance)},
                                                    {"variance", summary.variance}});
      if (i == 0) continue;
      const auto& [difference, percent] = contrast.changes[i];
      json["changes"][contrast.column].push_back({{"group", group},
                                                  {"difference", difference.value},
                                                  {"difference_interval", interval(difference)},
                                                  {"percent", percent.value},
                                                  {"percent_interval", interval(percent)}});
    }
    if (!contrast.test) continue;
    json["tests"][contrast.column] = {{"test", comparison.test_name()},
                                      {"statistic", contrast.test->statistic},
                                      {"p", contrast.test->p}};
  }
  return json;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

Json to_json(const Comparison& comparison) {
  Json json{{"answer", comparison.answer},
            {"score", text_or_null(comparison.score)},
            {"groups", Json::array()},
            {"notes", Json::array()}};
  for (const Group& group : comparison.groups) {
    Json members = Json::array();
    for (const Sample& sample : group.samples) members.push_back(sample.name);
    json["groups"].push_back({{"name", group.name},
                              {"members", std::move(members)},
                              {"source", text_or_null(source_of({&group, 1}))}});
  }
  for (const Caution& caution : comparison.cautions) json["notes"].push_back(caution.text);
  json.update(level_json(comparison, comparison.per_trial));
  json["totals"] = level_json(comparison, comparison.per_study);
  return json;
}

}  // namespace leanwatt::jobs

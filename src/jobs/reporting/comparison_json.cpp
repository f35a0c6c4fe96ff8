#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "jobs/reporting/milestones.h"
#include "jobs/reporting/sections.h"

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

Json comparison_section(const Comparison& comparison) {
  Json section = to_json(comparison);
  const std::vector<Group>& groups = comparison.groups;
  section["type"] = "comparison";
  section["name"] = groups.size() == 2
                        ? fmt::format("{} against {}", groups[1].name, groups[0].name)
                        : fmt::format("{} groups against {}", groups.size() - 1, groups[0].name);
  section["per_trial_note"] = per_trial_note;
  section["per_study_note"] = per_study_note;
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const Sample& sample : groups[i].samples) {
      Json json{{"name", sample.name}, {"trials", Json::object()}, {"totals", Json::object()}};
      for (const std::string& name :
           {std::string(energy_column), std::string(carbon_column), comparison.score}) {
        const std::string& own = name == comparison.score && !name.empty() ? sample.score : name;
        if (const Column* all = find_column(sample.trials, own)) json["trials"][name] = all->values;
        if (const Column* one = find_column(sample.totals, own))
          json["totals"][name] = one->values[0];
      }
      if (sample.study != nullptr) {
        json["algorithm"] = to_string(sample.study->study.options().algorithm);
        json["goal"] = to_string(sample.study->study.options().goal);
        json["minimize"] = sample.direction == tune::Direction::minimize;
        json["progress"] = progress_json(*sample.study);
      }
      section["groups"][i]["samples"].push_back(std::move(json));
    }
  }
  return section;
}

}  // namespace leanwatt::jobs

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <ranges>

#include "jobs/measure/reached.h"
#include "jobs/measure/records.h"
#include "jobs/reporting/sections.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t most_spans_drawn = 1000;
constexpr int deepest = 100;

struct Span {
  const Run* run;
  int depth;
};

void gather(const Run& run, const Children& children, int depth, std::vector<Span>& spans) {
  const auto within = children.find(run.id);
  if (within == children.end() || depth == deepest) return;
  for (const Run* child : within->second) {
    spans.push_back({child, depth});
    gather(*child, children, depth + 1, spans);
  }
}

Json joules_by_component(const energy::Energy& used) {
  Json json = Json::object();
  for (const energy::Component component : energy::components) {
    const Joules joules = used[component].total();
    if (joules > Joules{}) json[to_string(component)] = joules.value;
  }
  return json;
}

/// The stored trace. A run without one is a single stretch.
Json trace_of(const Run& run, const MeterSettings& settings) {
  for (const Json& row : recorded_rows(settings, "runs", {{"id", run.id}})) {
    if (!row.at("power").is_string()) continue;
    const Json power = Json::parse(row.at("power").get<std::string>());
    if (power.contains("trace")) return power.at("trace");
  }
  Json trace = joules_by_component(run.bill.energy);
  trace["seconds"] = run.bill.time.value;
  for (Json& figure : trace) figure = Json::array({figure});
  return trace;
}

/// The spans of one name and depth together, in the order of their first start.
Json span_totals(std::span<const Span> spans) {
  struct Total {
    Span first;
    size_t count = 0;
    Bill bill;
  };
  std::vector<Total> totals;
  std::map<std::pair<std::string_view, int>, size_t> places;
  for (const Span& span : spans) {
    const auto [place, is_new] = places.try_emplace({span.run->name, span.depth}, totals.size());
    if (is_new) totals.push_back({span});
    ++totals[place->second].count;
    totals[place->second].bill += span.run->bill;
  }
  Json json = Json::array();
  for (const auto& [first, count, bill] : totals) {
    json.push_back({{"name", first.run->name},
                    {"depth", first.depth},
                    {"count", count},
                    {"seconds", bill.time.value},
                    {"energy_wh", bill.energy.total() / watt_hour},
                    {"co2e_g", bill.carbon.value},
                    {"source", to_string(bill.energy.source())},
                    {"joules", joules_by_component(bill.energy)}});
  }
  return json;
}

/// The latest that any of them recorded, to stand before "for 3 Wh". Empty if none did.
std::string reached_text(std::span<const Run* const> runs, const MeterSettings& settings) {
  std::optional<Reached> latest;
  for (const Run* run : runs | std::views::reverse) {
    if (run->kind != "label" && run->kind != "train") continue;
    const std::optional<Reached> reached = recorded_reached(settings, run->id);
    // An export, or a sitting that labels nothing, leaves the model of the run before it standing.
    if (latest && reached && (latest->f1 || reached->labels != latest->labels)) break;
    if (reached) latest = reached;
  }
  if (!latest) return "";
  if (!latest->f1) return fmt::format("had {} labelled examples", latest->labels);
  return fmt::format("reached a macro F1 of {:.3f} with {} labelled examples", *latest->f1,
                     latest->labels);
}

}  // namespace

std::string runs_answer(std::span<const Run* const> runs, const MeterSettings& settings) {
  Bill bill;
  for (const Run* run : runs) bill += run->bill;
  const std::string reached = reached_text(runs, settings);
  return fmt::format("{} {}used {} in {}{}{}.", runs.back()->name,
                     reached.empty() ? "" : reached + ", and ", cost_text(bill),
                     to_string(bill.time),
                     runs.size() > 1 ? fmt::format(" over {} runs", runs.size()) : "",
                     state_remark(runs.back()->state));
}

Json run_section(const Run& run, const Children& children, const MeterSettings& settings) {
  std::vector<Span> spans;
  gather(run, children, 0, spans);
  Json section{{"type", "run"},
               {"name", run.name},
               {"answer", runs_answer(std::array{&run}, settings)},
               {"kind", run.kind},
               {"state", to_string(run.state)},
               {"started", format_time(run.started, "%F %R UTC", false)},
               {"bill", to_json(run.bill)},
               {"trace", trace_of(run, settings)},
               {"span_count", spans.size()},
               {"span_totals", span_totals(spans)},
               {"spans", Json::array()}};
  std::ranges::stable_sort(spans, std::greater{}, [](Span span) { return span.run->bill.time; });
  spans.resize(std::min(spans.size(), most_spans_drawn));
  for (const auto& [span, depth] : spans) {
    section["spans"].push_back({{"name", span->name},
                                {"depth", depth},
                                {"start", (span->started - run.started).value},
                                {"seconds", span->bill.time.value},
                                {"energy_wh", span->bill.energy.total() / watt_hour}});
  }
  return section;
}

}  // namespace leanwatt::jobs

#include "jobs/measure/run.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "core/json_dump.h"
#include "core/text.h"

namespace leanwatt::jobs {
namespace {

using energy::Part;

constexpr std::array<std::string_view, 5> state_names = {"running", "done", "failed", "interrupted",
                                                         "stopped"};

/// Calls `visit(column, joules)` for each figure of each component.
void for_each_figure(auto& used, auto visit) {
  constexpr std::array<std::pair<const char*, Joules Part::*>, 4> figures = {
      {{"_measured", &Part::measured},
       {"_estimated", &Part::estimated},
       {"_low", &Part::low},
       {"_high", &Part::high}}};
  for (const energy::Component component : energy::components) {
    for (const auto& [suffix, figure] : figures) {
      visit(std::string(to_string(component)) + suffix, used[component].*figure);
    }
  }
}

/// As valid UTF-8, or Python's sqlite3 could not read the row. Null for "".
Json text_cell(const std::string& text) {
  if (text.empty()) return nullptr;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
  return Json::parse(dump(text));
}

}  // namespace

std::string format_time(Seconds since_1970, const char* format, bool local) {
  const auto time = static_cast<time_t>(since_1970.value);
  std::tm parts{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), format, (local ? localtime_r : gmtime_r)(&time, &parts));
  return text.data();
}

std::string_view to_string(RunState state) { return state_names[static_cast<size_t>(state)]; }

void Run::price(const energy::Grid& grid) {
  energy::Grid::Rate rate = grid.rate(timeline, started, started + bill.time);
  intensity = rate.intensity;
  bill.grid = std::move(rate.source);
  bill.country = grid.country();
  set_pue(pue);
}

void Run::set_pue(double value) {
  pue = value;
  bill.carbon = Grams{intensity * pue * (bill.energy.total() / kilowatt_hour)};
}

Json to_row(const Run& run) {
  Json row = Json::object();
  auto& cells = row.get_ref<Json::object_t&>();
  cells.reserve(40);
  const auto add = [&](std::string column, Json value) {
    cells.emplace_back(std::move(column), std::move(value));
  };
  const Bill& bill = run.bill;
  add("id", run.id);
  add("parent", text_cell(run.parent));
  add("name", text_cell(run.name));
  add("kind", run.kind);
  add("state", to_string(run.state));
  add("started", run.started.value);
  add("seconds", bill.time.value);
  add("cpu_seconds", bill.energy.cpu_time.value);
  add("joules", bill.energy.total().value);
  add("source", to_string(bill.energy.source()));
  for_each_figure(bill.energy,
                  [&](std::string column, Joules figure) { add(std::move(column), figure.value); });
  add("machine_joules", bill.machine.value);
  add("gap_seconds", bill.gap.value);
  add("gb_seconds", run.gb_seconds);
  add("power",
      fmt::format(R"({{"start":{:.0f},"step":{},"joules":[{:.6g}]}})", run.timeline.start.value,
                  run.timeline.step.value, fmt::join(run.timeline.joules, ",")));
  add("intensity", run.intensity);
  add("pue", run.pue);
  add("grid", text_cell(bill.grid));
  add("country", text_cell(bill.country));
  add("command", run.command.empty() ? Json() : Json(run.command));
  add("exit_status", run.exit_status ? Json(*run.exit_status) : Json());
  add("note", text_cell(fmt::to_string(fmt::join(bill.notes, "\n"))));
  add("process", run.process);
  add("hardware", run.hardware);
  return row;
}

Run from_row(const Json& row) {
  const auto text = [&](const char* column) {
    return row.at(column).is_string() ? row.at(column).get<std::string>() : "";
  };
  const auto number = [&](const std::string& column) {
    return row.at(column).is_number() ? row.at(column).get<double>() : 0;
  };
  const size_t state = std::ranges::find(state_names, text("state")) - state_names.begin();
  Run run{.id = text("id"),
          .parent = text("parent"),
          .name = text("name"),
          .kind = text("kind"),
          .state = state < state_names.size() ? static_cast<RunState>(state) : RunState::done,
          .started = Seconds{number("started")},
          .bill = {.time = Seconds{number("seconds")},
                   .grid = text("grid"),
                   .machine = Joules{number("machine_joules")},
                   .gap = Seconds{number("gap_seconds")},
                   .country = text("country")},
          .gb_seconds = number("gb_seconds"),
          .intensity = number("intensity"),
          .process = text("process"),
          .hardware = text("hardware")};
  run.bill.energy.cpu_time = Seconds{number("cpu_seconds")};
  for_each_figure(run.bill.energy, [&](const std::string& column, Joules& figure) {
    figure.value = number(column);
  });
  run.set_pue(number("pue"));
  const std::string notes = text("note");
  for (const std::string_view note : split(notes, '\n')) run.bill.notes.emplace_back(note);
  if (!text("command").empty()) run.command = Json::parse(text("command"));
  if (row.at("exit_status").is_number()) run.exit_status = row.at("exit_status");
  if (!text("power").empty()) {
    const Json power = Json::parse(text("power"));
    run.timeline = {Seconds{power.at("start").get<double>()},
                    Seconds{power.at("step").get<double>()}, power.at("joules")};
  }
  return run;
}

Json to_json(const Run& run) {
  Json json{{"name", run.name}, {"state", to_string(run.state)}};
  json.update(to_json(run.bill));
  json["intensity"] = run.intensity;
  json["pue"] = run.pue;
  json["country"] = text_cell(run.bill.country);
  json["hardware"] = run.bill.hardware;
  json["kind"] = run.kind;
  json["started"] = format_time(run.started, "%FT%TZ", false);
  json["id"] = run.id;
  json["parent"] = text_cell(run.parent);
  json["command"] = run.command.empty() ? Json() : Json(run.command);
  json["exit_status"] = run.exit_status ? Json(*run.exit_status) : Json();
  return json;
}

}  // namespace leanwatt::jobs

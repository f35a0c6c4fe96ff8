#include "jobs/reporting/report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "energy/process_info.h"
#include "jobs/reporting/sections.h"

namespace leanwatt::jobs {
namespace {

/// The other runs appear in the table alone.
constexpr size_t most_run_sections = 20;
/// Beyond this many, a run needs this share of the report's energy.
constexpr size_t few_runs = 5;
constexpr double least_share = 0.02;

/// Those that used the most energy, the latest first.
std::vector<const Run*> worth_a_section(std::vector<const Run*> runs, Joules all) {
  const auto energy = [](const Run* run) { return run->bill.energy.total(); };
  std::ranges::stable_sort(runs, std::greater{}, energy);
  while (runs.size() > few_runs && energy(runs.back()) < all * least_share) runs.pop_back();
  runs.resize(std::min(runs.size(), most_run_sections));
  std::ranges::stable_sort(runs, std::greater{}, &Run::started);
  return runs;
}

Json sections_of(const Contents& contents, const Archive& archive) {
  Json sections = Json::array();
  for (const Comparison& comparison : std::views::reverse(contents.comparisons)) {
    sections.push_back(comparison_section(comparison));
  }
  for (const Group& group : contents.groups) {
    if (std::ranges::any_of(group.samples, &Sample::study)) {
      sections.push_back(study_section(group));
    }
  }
  std::vector<const Run*> others = contents.others;
  for (const auto& runs : contents.simulations) {
    Json section = simulation_section(runs, archive.settings());
    if (section.is_null()) {
      others.append_range(runs);
    } else {
      sections.push_back(std::move(section));
    }
  }
  Children children;
  for (const Run& run : archive.runs()) children[run.parent].push_back(&run);
  for (const Run* run : worth_a_section(std::move(others), contents.bill.energy.total())) {
    sections.push_back(run_section(*run, children, archive.settings()));
  }
  return sections;
}

/// That of a comparison, or else of the latest study with a score or finished simulation, or else
/// the runs' cost.
std::string leading_answer(const Contents& contents, const Json& sections,
                           const MeterSettings& settings) {
  if (!contents.comparisons.empty() || sections.size() == 1) return sections.front().at("answer");
  for (const Json& section : std::views::reverse(sections)) {
    const bool has_result = section.at("type") == "study"
                                ? !section.at("studies").at(0).at("best").is_null()
                                : section.at("type") != "run" && section.value("finished", true);
    if (has_result) return section.at("answer");
  }
  if (sections.front().at("type") != "run") return sections.front().at("answer");
  const auto is_that_labelling = [&](const Run* run) {
    return run->kind == "label" && run->name == contents.outermost.front()->name;
  };
  if (std::ranges::all_of(contents.outermost, is_that_labelling)) {
    return runs_answer(contents.outermost, settings);
  }
  return fmt::format("{} runs used {} in {}.", contents.outermost.size(), cost_text(contents.bill),
                     to_string(contents.bill.time));
}

Json run_row(const Run& run) {
  return {{"name", run.name},
          {"kind", run.kind},
          {"state", to_string(run.state)},
          {"started", format_time(run.started, "%F %T", false)},
          {"seconds", run.bill.time.value},
          {"energy_wh", run.bill.energy.total() / watt_hour},
          {"co2e_g", run.bill.carbon.value},
          {"source", to_string(run.bill.energy.source())}};
}

}  // namespace

std::string cost_text(const Bill& bill) {
  const energy::Source source = bill.energy.source();
  return fmt::format(
      "{} and {} ({})", to_string(bill.energy.total()), to_string(bill.carbon),
      source == energy::Source::mixed ? "part measured, part estimated" : to_string(source));
}

std::string_view state_remark(RunState state) {
  switch (state) {
    case RunState::running:
      return ", and is still running";
    case RunState::failed:
      return ", and then failed";
    case RunState::interrupted:
      return ", and was then interrupted";
    case RunState::stopped:
      return ", and was then stopped by its budget";
    default:
      return "";
  }
}

Json make_report(std::span<const std::string> names, Archive& archive, const FileOptions& options,
                 uint64_t seed) {
  const Contents contents = choose_contents(names, archive, options, seed);
  Json sections = sections_of(contents, archive);
  Json report{
      {"answer", leading_answer(contents, sections, archive.settings())},
      {"title", sections.size() == 1 || !contents.comparisons.empty() ? sections.front().at("name")
                                                                      : Json("Energy report")},
      {"written", format_time(energy::calendar_now(), "%F %R UTC", false)},
      {"version", LEANWATT_VERSION},
      {"runs", Json::array()}};
  if (!contents.outermost.empty()) report.update(to_json(contents.bill));
  for (const Run* run : contents.outermost) report["runs"].push_back(run_row(*run));
  report["sections"] = std::move(sections);
  report["provenance"] = provenance(contents, archive.settings());
  std::string methods = methods_text(contents, report);
  report["methods"] = std::move(methods);
  return report;
}

}  // namespace leanwatt::jobs

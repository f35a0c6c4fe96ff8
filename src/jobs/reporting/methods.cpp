#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "jobs/reporting/sections.h"

namespace leanwatt::jobs {
namespace {

using Words = std::set<std::string>;

/// "a, b and c".
std::string listed(const Words& words) {
  std::vector<std::string> first(words.begin(), words.end());
  if (first.size() < 2) return first.empty() ? "" : first.front();
  first.pop_back();
  return fmt::format("{} and {}", fmt::join(first, ", "), *words.rbegin());
}

/// The ledger does not keep this setting, but its effect shows. Only a run with none within it is
/// sure to have all its memory counted in its own `gb_seconds`.
Words watts_a_gigabyte(std::span<const Run* const> runs) {
  Words parents;
  for (const Run* run : runs) parents.insert(run->parent);
  Words watts;
  for (const Run* run : runs) {
    const energy::Part& memory = run->bill.energy[energy::Component::memory];
    if (parents.contains(run->id) || run->gb_seconds <= 0 || memory.measured > Joules{}) continue;
    watts.insert(fmt::format("{:.3g} W", memory.estimated.value / run->gb_seconds));
  }
  return watts;
}

std::string component_text(energy::Component component, const energy::Part& part,
                           const Words& cpu_power, const Words& memory_power) {
  const std::array<std::string, 4> names{"CPU", "Memory", "GPU", "TPU"};
  const std::array<std::string, 4> models{
      fmt::format("from CPU time and the processor's TDP ({})", fmt::join(cpu_power, "; ")),
      memory_power.size() == 1 ? fmt::format("at {} for each resident GB", *memory_power.begin())
                               : "from resident size",
      "from the board's power and its use", "from its declared power"};
  const auto i = static_cast<size_t>(component);
  if (part.source() == energy::Source::measured) {
    return fmt::format(
        " {} energy was measured by sensors, and attributed by the job's share of use.", names[i]);
  }
  if (part.source() == energy::Source::estimated) {
    return fmt::format(" {} energy was estimated {}.", names[i], models[i]);
  }
  return fmt::format(" {} energy was {:.0f}% measured by sensors, and the rest estimated.",
                     names[i], std::floor(part.measured / part.total() * 100));
}

std::string metering_text(const Contents& contents, const Json& facts) {
  const Bill& bill = contents.bill;
  Words versions;
  Words machines;
  Words cpu_power;
  for (const Json& machine : facts.at("machines")) {
    const std::string gpus = machine.value("gpus", "");
    versions.insert(machine.value("leanwatt", ""));
    cpu_power.insert(machine.value("cpu_power", ""));
    machines.insert(fmt::format("{} ({} logical CPU{}, {:.0f} GB of memory{}{})",
                                machine.value("cpu", ""), machine.value("cpu_count", 0),
                                machine.value("cpu_count", 0) == 1 ? "" : "s",
                                machine.value("memory_gb", 0.0), gpus.empty() ? "" : ", " + gpus,
                                machine.value("virtual_machine", false) ? ", virtual" : ""));
  }
  std::string text = fmt::format("Energy was recorded with leanwatt {} on {}.", listed(versions),
                                 listed(machines));
  for (const energy::Component component : energy::components) {
    if (bill.energy[component].total() <= Joules{}) continue;
    text += component_text(component, bill.energy[component], cpu_power,
                           watts_a_gigabyte(contents.all));
  }
  text += fmt::format(" In all, the work took {} and used {}", to_string(bill.time),
                      to_string(bill.energy.total()));
  if (bill.energy.source() != energy::Source::measured) {
    text += fmt::format(" (plausibly {} to {}, which is a judgement and not a confidence interval)",
                        to_string(bill.low()), to_string(bill.high()));
  }
  Words grids;
  for (const Json& grid : facts.at("grids")) {
    grids.insert(fmt::format("{:.4g} g CO2e/kWh ({}) with a PUE of {:g}",
                             grid.value("intensity", 0.0), grid.value("source", ""),
                             grid.value("pue", 1.0)));
  }
  return text + fmt::format(
                    ". Emissions are energy times carbon intensity times power usage effectiveness "
                    "(PUE). At {}, "
                    "they come to {}. The making of the hardware is not included.",
                    listed(grids), to_string(bill.carbon));
}

std::string design_text(const Json& sections) {
  Words algorithms;
  Words goals;
  Words models;
  Words strategies;
  size_t studies = 0;
  size_t trials = 0;
  for (const Json& section : sections) {
    if (section.at("type") == "simulation") {
      models.insert(section.value("model", ""));
      strategies.insert(section.value("strategy", ""));
    }
    if (section.at("type") != "study") continue;
    for (const Json& study : section.at("studies")) {
      algorithms.insert(study.value("algorithm", ""));
      goals.insert(study.value("goal", ""));
      ++studies;
      trials += study.at("trials").size();
    }
  }
  std::string text;
  if (studies > 0) {
    text += fmt::format(
        " Hyperparameters were searched in {} {} of {} trials in all (algorithm: {}; goal: {}), "
        "whose totals include the tuner's own energy.",
        studies, studies == 1 ? "study" : "studies", trials, listed(algorithms), listed(goals));
  }
  if (!models.empty()) {
    text += fmt::format(
        " Active learning (model: {}; strategy: {}) was simulated on labelled data, and set "
        "against as many random labels and against all "
        "labels. F1 is on held-out rows, and the energy of evaluation is charged to no arm.",
        listed(models), listed(strategies));
  }
  return text;
}

}  // namespace

std::string methods_text(const Contents& contents, const Json& report) {
  std::string text;
  if (!contents.outermost.empty()) text = metering_text(contents, report.at("provenance"));
  text += design_text(report.at("sections"));
  Words tests;
  bool has_files = false;
  for (const Comparison& comparison : contents.comparisons) {
    tests.insert(comparison.groups.size() == 2 ? "the two-sided Mann-Whitney U test"
                                               : "the Kruskal-Wallis test");
    for (const Group& group : comparison.groups) {
      has_files |= !std::ranges::all_of(group.samples, &Sample::study);
    }
  }
  if (has_files)
    text += " Trials from files were taken as given, and not metered by leanwatt for this report.";
  if (!tests.empty()) {
    text += fmt::format(
        " Groups were compared by {}, both per trial and per study; the trials of one study are "
        "not independent. Changes in the mean have 95% "
        "percentile bootstrap intervals, and p-values are not adjusted for multiple tests.",
        listed(tests));
  }
  return text.substr(text.starts_with(' ') ? 1 : 0);
}

}  // namespace leanwatt::jobs

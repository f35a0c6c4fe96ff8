#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/json.h"
#include "jobs/reporting/comparison.h"

namespace leanwatt::jobs {

// The parts of a report. Each section has a `type`, a `name` and an `answer`, and what
// src/report/assets/TYPE.js draws.

/// The runs within each run, by its id, oldest first.
using Children = std::map<std::string, std::vector<const Run*>>;

/// One sentence on `runs`, which have one name and are oldest first: what they reached, and cost.
std::string runs_answer(std::span<const Run* const> runs, const MeterSettings& settings);

Json run_section(const Run& run, const Children& children, const MeterSettings& settings);
/// The group's samples that are studies of the ledger. It must have one.
Json study_section(const Group& group);
Json comparison_section(const Comparison& comparison);
/// `runs` are its first run and each resumption. Null if it failed before it was defined.
Json simulation_section(std::span<const Run* const> runs, const MeterSettings& settings);

/// "12.3 mWh and 5.6 mg CO2e (estimated)".
std::string cost_text(const Bill& bill);

/// What a sentence about work in this state ends with: "" once it is done.
std::string_view state_remark(RunState state);

/// What a report covers.
struct Contents {
  std::vector<Group> groups;
  std::vector<Comparison> comparisons;
  /// The runs of each.
  std::vector<std::vector<const Run*>> simulations;
  /// The runs that belong to no study or simulation.
  std::vector<const Run*> others;
  /// The runs of all of these, less each that another one includes, oldest first; and their sum.
  std::vector<const Run*> outermost;
  Bill bill;
  /// The outermost runs and all that lie within them, which may be on other machines.
  std::vector<const Run*> all;
};

/// As make_report() chooses them.
Contents choose_contents(std::span<const std::string> names, Archive& archive,
                         const FileOptions& options, uint64_t seed);

/// `machines` and `grids`: what each figure rests on.
Json provenance(const Contents& contents, const MeterSettings& settings);

/// A paragraph for a paper. `report` has its `sections` and its `provenance`.
std::string methods_text(const Contents& contents, const Json& report);

}  // namespace leanwatt::jobs

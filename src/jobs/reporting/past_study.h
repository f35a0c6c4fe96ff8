#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "jobs/measure/run.h"
#include "jobs/measure/settings.h"
#include "tune/study.h"

namespace leanwatt::jobs {

/// A study's top score, had it been stopped after spending this much.
struct Milestone {
  Joules spent;
  double top = 0;
};

/// A study as the ledger has it now, finished or not. Reading it changes and locks nothing.
struct PastStudy {
  std::string name;
  std::string metric;
  tune::Study study;
  /// Its first run and each resumption, and what they cost together.
  std::vector<Run> runs;
  Bill bill;
  /// What those ran on, and the runs directly within them, for people.
  std::set<std::string> hardware;
  /// That of its latest run.
  RunState state = RunState::interrupted;
  /// Set if it was the budget that ended it.
  std::optional<std::string> spent_budget;
  /// One for each change of the top score.
  std::vector<Milestone> milestones;
  /// Equal for studies of one command or function, with the same space, metric and epochs.
  std::string task;
  /// Equal for studies that differ in their seed alone.
  std::string design;

  /// The carbon that falls to some of its energy.
  [[nodiscard]] Grams carbon(Joules energy) const {
    return energy > Joules{} && bill.energy.total() > Joules{}
               ? bill.carbon * (energy / bill.energy.total())
               : Grams{};
  }
};

/// Replays the journal of the study with this row of `studies`. `runs` are the ledger's.
PastStudy replay_study(const std::string& name, const std::string& definition,
                       std::span<const Run> runs, const MeterSettings& settings);

}  // namespace leanwatt::jobs

#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "core/units.h"
#include "tune/space.h"

namespace leanwatt::tune {

/// Trials are numbered from 0, in the order in which they start.
using TrialId = int;

/// An order to train one trial from epoch `start` + 1 to epoch `until`.
struct Job {
  /// An `until` that means: until it ends by itself. Only without Options::max_epochs.
  static constexpr int open_end = std::numeric_limits<int>::max();

  TrialId trial = 0;
  Config config;
  /// Epochs that its state already holds. 0 for a new trial, and for one whose state was lost.
  int start = 0;
  int until = 0;
  /// PBT: this new trial begins from a copy of `parent`'s state, which holds `start` epochs.
  std::optional<TrialId> parent;
};

struct Report {
  int epoch = 0;
  double value = 0;
  /// What the trial had spent by then, on the way to this state: a PBT parent's share included.
  Joules energy;
};

struct Trial {
  enum class State {
    running,
    /// It may be trained further, so its state is still needed.
    paused,
    /// The search gave it up before its last epoch.
    stopped,
    done,
    failed,
  };

  TrialId id = 0;
  Config config;
  State state = State::running;
  std::optional<TrialId> parent;
  /// In rising order of epoch, each epoch once.
  std::vector<Report> reports;
  /// Everything that it spent itself, start-ups and repeated epochs included.
  Joules energy;
};

std::string_view to_string(Trial::State state);

/// What a trial amounts to: training `config` for `epochs` gave `value` and took `energy`.
struct Outcome {
  TrialId trial = 0;
  int epochs = 0;
  double value = 0;
  Joules energy;
};

/// From `epoch` + 1 on, a model was trained with `config`.
struct Stage {
  int epoch = 0;
  Config config;
};

}  // namespace leanwatt::tune

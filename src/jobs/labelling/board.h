#pragma once

#include <condition_variable>
#include <mutex>

#include "jobs/labelling/dealer.h"
#include "jobs/labelling/examiner.h"
#include "jobs/labelling/finish.h"

namespace leanwatt::jobs::labelling {

/// How the final model is coming on.
struct Finishing {
  bool is_running = false;
  bool is_cancelled = false;
  std::string stage;
  double share = 0;
  /// Why the latest attempt failed, if it did.
  std::string error;
  /// Of the latest attempt that succeeded.
  std::shared_ptr<const Finished> result;
};

/// What the pages and the work behind them share. `mutex` guards all of it, and the project's
/// labels. Nobody holds it during a model's work.
struct Board {
  explicit Board(Project& opened) : project(&opened), dealer(opened) {}

  /// Wakes all who wait for a change.
  void announce() {
    ++version;
    changed.notify_all();
  }

  Project* project;
  std::mutex mutex;
  std::condition_variable changed;
  /// Counts the changes that a page can see.
  uint64_t version = 1;
  /// Counts entries, and changes of the classes.
  size_t edits = 0;
  bool is_closed = false;

  Dealer dealer;
  Findings findings;
  /// Whether the quick model has work left.
  bool is_learning = true;
  /// Whether it sees embeddings as well as words.
  bool embeds = false;
  /// What has gone wrong behind the page, as sentences.
  std::vector<std::string> troubles;
  Finishing finishing;
};

}  // namespace leanwatt::jobs::labelling

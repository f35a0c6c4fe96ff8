#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "energy/accountant.h"
#include "jobs/measure/hardware.h"
#include "jobs/measure/lineage.h"
#include "jobs/measure/run.h"
#include "jobs/measure/setup.h"
#include "ledger/scribe.h"

namespace leanwatt::jobs {

class Session;

/// A run of this process, open or not.
struct LiveRun {
  /// The child of a fork has a new session, and leaves the runs of its parent's alone.
  Session* session = nullptr;
  std::shared_ptr<const Setup> setup;
  std::shared_ptr<const Hardware> hardware;
  std::shared_ptr<energy::Span> span;
  Run run;
  /// The owner's own notes.
  std::vector<std::string> notes;
  /// What work in other process trees has cost it, by the id of that work's run.
  std::map<std::string, Bill> elsewhere;
  /// When its row is next written, by the steady clock.
  Seconds due;
};

/// What all the meters of one process share: the sensors, the scribe, and a thread that samples
/// while any run is open. It is never destroyed, takes no signal and does not hold up exit.
class Session {
 public:
  /// Holds this process's session, which it makes on first use, for one thread.
  class Lock {
   public:
    Lock();
    Session* operator->() const { return session_; }
    [[nodiscard]] bool owns(const LiveRun& live) const { return live.session == session_; }

   private:
    std::unique_lock<std::mutex> lock_;
    Session* session_;
  };

  /// `live` has its name, kind and command, and must stay in place until it is closed. `scoped` and
  /// `within` are as for energy::Span. Throws UsageError for bad settings.
  void open(LiveRun& live, const MeterSettings& settings, bool scoped,
            std::shared_ptr<energy::Span> within);
  /// Brings an open run up to this instant.
  void refresh(LiveRun& live);
  /// Bills the open run that is `part`'s parent, and those around it, for `part`, which ran outside
  /// this process tree and on a grid of its own. A later state of `part` replaces an earlier one.
  void include(const Run& part);
  void write(LiveRun& live);
  void close(LiveRun& live, RunState state);

  [[nodiscard]] energy::Accountant& accountant() { return *accountant_; }
  [[nodiscard]] ledger::Scribe& scribe() { return scribe_; }

 private:
  /// Settings that were used lately.
  struct Prepared {
    std::shared_ptr<const Setup> setup;
    std::shared_ptr<const Hardware> hardware;
    /// When a run under them last had its row written as it opened.
    std::optional<Seconds> announced;
  };

  Session() = default;
  static void install_hooks();

  Prepared& prepare(const MeterSettings& settings);
  void restate(LiveRun& live);
  void start_sampling();
  void sample();

  Lineage lineage_;
  ledger::Scribe scribe_;
  std::unique_ptr<energy::Accountant> accountant_;
  /// What the sensors were found under.
  std::string surroundings_;
  std::vector<Prepared> prepared_;
  std::vector<LiveRun*> open_;
  bool sampling_ = false;
  /// How many runs of the present burst have waited for the scribe.
  int waits_ = 0;
  Seconds last_closed_;
};

}  // namespace leanwatt::jobs

#pragma once

#include <poll.h>

#include <memory>
#include <optional>
#include <vector>

#include "energy/process_info.h"
#include "jobs/measure/meter.h"
#include "jobs/tuning/executor.h"
#include "jobs/tuning/report_format.h"
#include "jobs/tuning/slots.h"
#include "jobs/tuning/trial_output.h"

namespace leanwatt::jobs {

/// What the trials of one command have shown about it.
struct Habits {
  /// Its epochs count from 0.
  bool from_zero = false;
  /// Its reports say their epoch.
  bool numbered = false;
  /// It reports more than once, so a report without an epoch is no final score.
  bool reports_often = false;
  /// It does not end by itself after the last epoch.
  bool overruns = false;

  bool operator==(const Habits&) const = default;
};

/// What all trials of one command share.
struct CommandRules {
  ReportFormat format;
  /// The command is told {until}, and exits there.
  bool exits_at_until = false;
  /// The command is a client such as `docker run`, which must be asked to end its work.
  bool remote = false;
  /// The longest that a trial may run without reporting a new epoch.
  std::optional<Seconds> timeout;
  Habits habits;
  /// Of the latest epoch that was metered apart from a start-up.
  Joules epoch_energy;
};

/// One process of a trial: turns its output into events, and freezes it when its job is done.
class CommandTrial {
 public:
  /// `rules` and `meter` must outlive it.
  CommandTrial(const Assignment& assignment, const Slot& slot,
               const std::vector<std::string>& arguments, std::filesystem::path log,
               CommandRules& rules, Meter& meter);

  /// Thaws it for another job, on `cpus` if there are any.
  void resume(const Assignment& assignment, std::span<const int> cpus);

  /// Adds the descriptors that become readable when collect() has something to do.
  void watch(std::vector<pollfd>& sources) const;
  /// Adds what has happened to `events`. False once the process is of no more use.
  bool collect(std::vector<Event>& events);

  /// Energy since the last call or event.
  Joules take_energy();
  [[nodiscard]] bool frozen() const { return frozen_; }
  /// Whether this process has reported.
  [[nodiscard]] bool reported() const { return reports_ > 0; }
  [[nodiscard]] pid_t root() const { return child_.keeper(); }

 private:
  void read_output(std::vector<Event>& events, bool last);
  void report(const Reading& reading, Joules energy, std::vector<Event>& events);
  [[nodiscard]] bool at_last_epoch() const;
  [[nodiscard]] Event event(Event::Kind kind, const std::string& reason = {});
  Event conclude(int status, std::vector<Event>& events);
  std::optional<Event> check_limits();

  Assignment assignment_;
  CommandRules& rules_;
  TrialOutput output_;
  process::Child child_;
  std::unique_ptr<Tally> tally_;
  Joules counted_;
  int epoch_;
  int reports_ = 0;
  bool frozen_ = false;
  bool overran_ = false;
  bool not_a_number_ = false;
  /// A first report without an epoch, until it is clear whether it is the final score.
  std::optional<Event> held_;
  std::optional<double> plain_score_;
  /// When it last started, woke or reported a new epoch, and the longest gap between two of those.
  Seconds progressed_ = energy::steady_now();
  Seconds longest_gap_;
};

}  // namespace leanwatt::jobs

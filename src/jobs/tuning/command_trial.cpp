#include "jobs/tuning/command_trial.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "jobs/tuning/command_template.h"
#include "ledger/scribe.h"

namespace leanwatt::jobs {
namespace {

using process::Child;

/// After its last epoch a trial has this long, or ten epochs' time, to save its model and exit.
constexpr Seconds time_to_finish{10};

process::Environment trial_variables(tune::TrialId trial, const Slot& slot, const Meter& meter) {
  process::Environment variables = slot.variables;
  variables.insert({{"PYTHONUNBUFFERED", "1"}, {"TERM", "dumb"}, {"NO_COLOR", "1"}});
  variables["LEANWATT_PARENT"] = meter.id();
  variables["LEANWATT_TRIAL"] = std::to_string(trial);
  return variables;
}

}  // namespace

CommandTrial::CommandTrial(const Assignment& assignment, const Slot& slot,
                           const std::vector<std::string>& arguments, std::filesystem::path log,
                           CommandRules& rules, Meter& meter)
    : assignment_(assignment),
      rules_(rules),
      output_(std::move(log), "$ " + shell_line(arguments)),
      child_(trial_variables(assignment.job.trial, slot, meter)),
      tally_(meter.follow(child_.keeper())),
      epoch_(assignment.job.start) {
  child_.pin(slot.cpus);
  child_.run(arguments, rules.remote ? static_cast<int>(time_to_finish.value) : 0);
}

void CommandTrial::resume(const Assignment& assignment, std::span<const int> cpus) {
  assignment_ = assignment;
  // The memory that it held while frozen is the search's cost, not this configuration's.
  take_energy();
  if (!cpus.empty()) child_.pin(cpus);
  child_.thaw();
  frozen_ = false;
  progressed_ = energy::steady_now();
}

void CommandTrial::watch(std::vector<pollfd>& sources) const {
  sources.push_back({child_.status_descriptor(), POLLIN, 0});
  if (frozen_) return;
  for (const auto stream : {Child::out, Child::err}) {
    sources.push_back({child_.descriptor(stream), POLLIN, 0});
  }
}

Joules CommandTrial::take_energy() {
  const Joules total = tally_->read();
  return total - std::exchange(counted_, total);
}

bool CommandTrial::collect(std::vector<Event>& events) {
  const std::optional<int> status = child_.status();
  if (frozen_ && !status) return true;
  read_output(events, status.has_value());
  const bool due = !status && !rules_.exits_at_until && epoch_ >= assignment_.job.until &&
                   !at_last_epoch() && !not_a_number_;
  if (due) {
    child_.freeze(ledger::scribe_name);
    read_output(events, false);  // a fast trial is some epochs further by now
    frozen_ = !at_last_epoch();
    if (!frozen_) child_.thaw();
  }
  const std::optional<Event> end = status ? conclude(*status, events) : check_limits();
  if (end || frozen_) events.push_back(end ? *end : event(Event::Kind::paused));
  return !end;
}

void CommandTrial::read_output(std::vector<Event>& events, bool last) {
  std::vector<Reading> readings;
  for (const auto stream : {Child::out, Child::err}) {
    for (const std::string& line : output_.add(stream, child_.read(stream), last)) {
      if (const auto reading = rules_.format.read(line)) {
        // An epoch counts once, and a report at every step must not flood the ledger.
        const bool repeats = !readings.empty() && reading->epoch &&
                             reading->epoch == readings.back().epoch &&
                             std::isfinite(reading->value);
        if (!repeats) readings.push_back(*reading);
      } else if (stream == Child::out && reports_ == 0) {
        if (const auto score = rules_.format.read_plain(line)) plain_score_ = score;
      }
    }
  }
  if (readings.empty()) return;
  // Reports that arrive together share their energy, but the first of a process bears its start-up.
  const Joules energy = take_energy();
  const auto count = static_cast<double>(readings.size());
  const Joules each = reports_ > 0 ? energy / count : std::min(energy / count, rules_.epoch_energy);
  if (reports_ > 0) rules_.epoch_energy = each;
  Joules share = energy - each * (count - 1);
  for (const Reading& reading : readings) report(reading, std::exchange(share, each), events);
}

void CommandTrial::report(const Reading& reading, Joules energy, std::vector<Event>& events) {
  Habits& habits = rules_.habits;
  habits.numbered |= reading.epoch.has_value();
  habits.from_zero |= reading.epoch == 0;
  if (held_) {
    habits.reports_often = true;
    events.push_back(*std::exchange(held_, std::nullopt));
    epoch_ = events.back().epoch;
  }
  const int epoch = reading.epoch ? *reading.epoch + (habits.from_zero ? 1 : 0) : epoch_ + 1;
  overran_ |= assignment_.last_epoch > 0 && epoch > assignment_.last_epoch;
  not_a_number_ |= !overran_ && !std::isfinite(reading.value);
  if (overran_ || not_a_number_) {
    counted_ -= energy;  // it goes with the event that ends the trial
    return;
  }
  if (reports_++ == 0 || epoch != epoch_) {
    longest_gap_ = std::max(longest_gap_, energy::steady_now() - progressed_);
    progressed_ = energy::steady_now();
  }
  const Event report{Event::Kind::report, assignment_.job.trial, energy, epoch, reading.value};
  if (!reading.epoch && !habits.reports_often) {
    held_ = report;
  } else {
    events.push_back(report);
    epoch_ = epoch;
  }
}

bool CommandTrial::at_last_epoch() const {
  return assignment_.last_epoch > 0 && epoch_ >= assignment_.last_epoch;
}

Event CommandTrial::event(Event::Kind kind, const std::string& reason) {
  return {.kind = kind,
          .trial = assignment_.job.trial,
          .energy = take_energy(),
          .reason = reason.empty() ? reason : reason + '\n' + output_.last_words()};
}

std::optional<Event> CommandTrial::check_limits() {
  if (not_a_number_) return event(Event::Kind::failed, "reported a score that is not a number");
  const Seconds quiet = energy::steady_now() - progressed_;
  const bool timed_out = !frozen_ && rules_.timeout && quiet > *rules_.timeout;
  if (overran_ && !reported()) {
    return event(Event::Kind::failed, fmt::format("reported only epochs after the last one, {}",
                                                  assignment_.last_epoch));
  }
  if (overran_ || at_last_epoch()) {
    const bool lingers =
        !rules_.exits_at_until && quiet > std::max(time_to_finish, 10 * longest_gap_);
    rules_.habits.overruns |= overran_ && !rules_.exits_at_until;
    const bool saving = rules_.exits_at_until && quiet < time_to_finish;
    if ((overran_ && !saving) || rules_.habits.overruns || lingers || timed_out) {
      return event(Event::Kind::finished);
    }
  }
  if (!timed_out) return std::nullopt;
  return event(Event::Kind::failed, fmt::format("reported nothing for {}, the --trial-timeout",
                                                to_string(*rules_.timeout)));
}

Event CommandTrial::conclude(int status, std::vector<Event>& events) {
  const tune::Job& job = assignment_.job;
  if (frozen_ && WIFSIGNALED(status)) return event(Event::Kind::lost);
  if (status != 0) {
    const std::string cause = WIFEXITED(status) ? output_.last_error() : "";
    return event(Event::Kind::failed,
                 process::describe_status(status) + (cause.empty() ? "" : ": ") + cause);
  }
  if (!reported() && plain_score_) report({.value = *plain_score_}, take_energy(), events);
  if (not_a_number_ || (overran_ && !reported())) return *check_limits();
  if (held_) {
    // The only score of a run stands for all that the run was to train.
    epoch_ = rules_.exits_at_until ? job.until : std::max(assignment_.last_epoch, 1);
    held_->epoch = epoch_;
    events.push_back(*held_);
  }
  if (!reported() && job.start == 0) {
    return event(Event::Kind::failed, rules_.format.explain_silence());
  }
  const bool pauses =
      rules_.exits_at_until && reported() && epoch_ >= job.until && !at_last_epoch();
  return event(pauses ? Event::Kind::paused : Event::Kind::finished);
}

}  // namespace leanwatt::jobs

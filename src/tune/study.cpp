#include "tune/study.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/error.h"
#include "tune/costs.h"
#include "tune/history.h"
#include "tune/results.h"
#include "tune/search.h"
#include "tune/stopping.h"

namespace leanwatt::tune {
namespace {

void check_energy(Joules energy) {
  if (!std::isfinite(energy.value) || energy.value < 0) {
    throw UsageError("energy must be a finite number of joules from 0 up, not {}.", energy.value);
  }
}

}  // namespace

struct Study::State {
  using enum Trial::State;

  History history;
  Stopping stopping;
  std::unique_ptr<Scheduler> scheduler;
  /// Trials at rest short of the epoch that they are due at. They go before anything else.
  std::set<TrialId> unfinished;
  /// The answer to the next ask, kept so that ask() and end() agree. Any change voids it.
  std::optional<std::optional<Job>> foreseen;

  State(Space space, Options options)
      : history(std::move(space), std::move(options)), scheduler(make_scheduler(history)) {}

  /// Every job has a stream of its own, so a replayed study goes on as the first would have.
  [[nodiscard]] Random stream() const {
    return Random(history.options().seed, static_cast<uint64_t>(history.jobs()));
  }

  void check_trial(TrialId trial) const {
    if (trial < 0 || trial >= history.next_id()) {
      throw UsageError("there is no trial {}. Use the number of a job that ask() gave.", trial);
    }
  }

  /// An `until` that lies past `reached`, and not past the trial's end.
  [[nodiscard]] int in_range(const Config& config, int reached, int until) const {
    const int last = history.last_epoch(config);
    until = std::max(until, reached + 1);
    if (until < last) return until;
    return history.open_ended() ? Job::open_end : last;
  }

  /// Fills in `start`, and ends the job where the trial or the budget does.
  [[nodiscard]] Job complete(Job job) const {
    const bool is_new = job.trial == history.next_id();
    const std::optional<TrialId> source = is_new ? job.parent : job.trial;
    job.start = source ? history.progress(*source).held : 0;
    const int reached = is_new ? job.start : history.reached(job.trial);
    job.until = in_range(job.config, reached, job.until);
    const auto budget = budget_of(history);
    if (budget && job.until > reached + 1 && job.until != Job::open_end) {
      auto rate = source ? epoch_cost(history, *source) : std::nullopt;
      if (!rate) rate = typical_costs(history).epoch;
      const double affordable = job.start + std::ceil((*budget - history.spent()).value / *rate);
      if (affordable < job.until) job.until = static_cast<int>(std::max(affordable, reached + 1.0));
    }
    return job;
  }

  std::optional<Job> plan() {
    if (!unfinished.empty()) {
      const TrialId trial = *unfinished.begin();
      return complete(resumed_trial(history, trial, history.progress(trial).due));
    }
    Random random = stream();
    if (auto job = scheduler->next(random)) return complete(*std::move(job));
    if (!history.running().empty()) return std::nullopt;
    const auto leader = tune::top(history);
    if (!leader || history.over(leader->trial)) return std::nullopt;
    return complete(resumed_trial(history, leader->trial, Job::open_end));
  }

  void start(const Job& job) {
    foreseen.reset();
    const bool continues = unfinished.erase(job.trial) > 0;
    history.start(job);
    const int due = scheduler->started(job);
    history.set_due(job.trial, continues ? std::max(history.progress(job.trial).due, due) : due);
  }

  /// Puts a trial at rest, and queues it if it has not come as far as it is due to.
  void rest(TrialId trial) {
    history.set_state(trial, history.progress(trial).held > 0 ? paused : stopped);
    if (history.reached(trial) < history.progress(trial).due) unfinished.insert(trial);
  }

  void close(TrialId trial, Trial::State state) {
    const bool was_blind = history.horizon() == 0;
    history.set_state(trial, state);
    if (was_blind && history.horizon() > 0) restart_scheduler();
  }

  /// Hands the trials so far to the algorithm, which could not start without the last epoch.
  void restart_scheduler() {
    scheduler = make_scheduler(history);
    for (const Trial& trial : history.trials()) {
      scheduler->started(resumed_trial(history, trial.id, Job::open_end));
    }
    for (const Trial& trial : history.trials()) scheduler->observe(trial.id);
  }

  void changed(TrialId trial) {
    foreseen.reset();
    if (history.over(trial) || history.reached(trial) >= history.progress(trial).due) {
      unfinished.erase(trial);
    }
    stopping.observe(history, trial);
    scheduler->observe(trial);
  }
};

Study::Study(Space space, Options options)
    : state_(std::make_unique<State>(std::move(space), std::move(options))) {}
Study::Study(Study&&) noexcept = default;
Study& Study::operator=(Study&&) noexcept = default;
Study::~Study() = default;

std::optional<Job> Study::ask() {
  State& s = *state_;
  if (std::ssize(s.history.running()) >= options().workers) return std::nullopt;
  if (s.stopping.reached(s.history)) return std::nullopt;
  if (!s.foreseen) s.foreseen = s.plan();
  auto job = *s.foreseen;
  if (job) s.start(*job);
  return job;
}

std::optional<Job> Study::extend(TrialId trial) {
  State& s = *state_;
  s.check_trial(trial);
  if (s.history.trial(trial).state != State::paused) return std::nullopt;
  std::optional<int> until;
  if (!s.stopping.reached(s.history)) {
    Random random = s.stream();
    until = s.unfinished.contains(trial) ? s.history.progress(trial).due
                                         : s.scheduler->extend(trial, random);
  }
  if (!until) {
    lost(trial);
    return std::nullopt;
  }
  Job job = s.complete(resumed_trial(s.history, trial, *until));
  s.start(job);
  return job;
}

void Study::replay(const Job& job) {
  State& s = *state_;
  if (job.trial != s.history.next_id()) s.check_trial(job.trial);
  if (job.parent) s.check_trial(*job.parent);
  if (job.config.size() != space().parameters().size()) {
    throw UsageError("the job of trial {} belongs to another space.", job.trial);
  }
  s.start(job);
}

void Study::tell(TrialId trial, int epoch, double value, Joules energy) {
  State& s = *state_;
  s.check_trial(trial);
  check_energy(energy);
  if (epoch < 1 || epoch > Options::epoch_limit) {
    throw UsageError("epochs count from 1 to {}, so {} is not one.", Options::epoch_limit, epoch);
  }
  const Trial::State state = s.history.trial(trial).state;
  if (state == State::failed || !std::isfinite(value)) {
    s.history.charge(trial, energy);
    fail(trial);
    return;
  }
  s.history.report(trial, epoch, value, energy);
  if (!s.history.open_ended() && epoch >= last_epoch(s.history.trial(trial).config)) {
    s.close(trial, State::done);
  } else if (state == State::running && epoch >= s.history.progress(trial).until) {
    s.rest(trial);
  } else if (state == State::stopped) {
    s.history.set_held(trial, 0);
  }
  s.changed(trial);
}

void Study::finish(TrialId trial) {
  State& s = *state_;
  s.check_trial(trial);
  if (s.history.over(trial)) return;
  s.close(trial, s.history.trial(trial).reports.empty() ? State::failed : State::done);
  s.changed(trial);
}

void Study::fail(TrialId trial) {
  state_->check_trial(trial);
  state_->close(trial, State::failed);
  state_->changed(trial);
}

void Study::lost(TrialId trial) { interrupt(trial, 0); }

void Study::interrupt(TrialId trial, int epochs) {
  State& s = *state_;
  s.check_trial(trial);
  if (s.history.over(trial) || s.history.trial(trial).state == State::stopped) return;
  s.history.set_held(trial, std::clamp(epochs, 0, s.history.reached(trial)));
  s.rest(trial);
  s.changed(trial);
}

void Study::charge(TrialId trial, Joules energy) {
  state_->check_trial(trial);
  check_energy(energy);
  state_->history.charge(trial, energy);
}

void Study::thought(Joules energy) {
  check_energy(energy);
  state_->history.think(energy);
}

void Study::set_budget(Joules budget) { state_->history.options().budget = budget; }

void Study::set_pausing(Pausing pausing) {
  state_->foreseen.reset();
  state_->history.options().pausing = pausing;
}

std::optional<Study::End> Study::end() const {
  State& s = *state_;
  if (const auto end = s.stopping.reached(s.history)) return end;
  if (!s.history.running().empty()) return std::nullopt;
  if (s.history.has_room() && options().algorithm != Algorithm::grid) return std::nullopt;
  if (!s.foreseen) s.foreseen = s.plan();
  if (*s.foreseen) return std::nullopt;
  return options().trials && s.history.next_id() >= *options().trials ? End::trials
                                                                      : End::exhausted;
}

std::optional<Joules> Study::budget() const { return budget_of(state_->history); }
Joules Study::spent() const { return state_->history.spent(); }
int Study::last_epoch(const Config& config) const { return state_->history.last_epoch(config); }
const Space& Study::space() const { return state_->history.space(); }
const Options& Study::options() const { return state_->history.options(); }
std::span<const Trial> Study::trials() const { return state_->history.trials(); }
std::vector<TrialId> Study::take_released() { return state_->history.take_released(); }
std::vector<TrialId> Study::expendable() const { return tune::expendable(state_->history); }

std::optional<Outcome> Study::outcome(TrialId trial) const {
  state_->check_trial(trial);
  return tune::outcome(state_->history, trial);
}

std::vector<Stage> Study::schedule(TrialId trial) const {
  state_->check_trial(trial);
  return tune::schedule(state_->history, trial);
}

std::optional<Outcome> Study::top() const { return tune::top(state_->history); }
std::optional<Outcome> Study::best() const { return tune::best(state_->history); }
std::vector<Outcome> Study::pareto() const { return tune::pareto(state_->history); }

std::string_view to_string(Study::End end) {
  return std::array{"budget", "trials", "target", "exhausted", "converged"}.at(size_t(end));
}

std::string_view to_string(Trial::State state) {
  return std::array{"running", "paused", "stopped", "done", "failed"}.at(size_t(state));
}

}  // namespace leanwatt::tune

#include "jobs/tuning/driver.h"

#include <algorithm>
#include <cstring>
#include <ctime>

#include "core/files.h"
#include "energy/process_info.h"
#include "jobs/tuning/results.h"

namespace leanwatt::jobs {
namespace {

using State = tune::Trial::State;
using End = tune::Study::End;

constexpr size_t failures_to_give_up = 5;
/// A trial that gets this far with no last epoch in sight is taken to be endless.
constexpr size_t endless = 100'000;
constexpr size_t checkpoints_while_running = 64;
constexpr size_t checkpoints_at_the_end = 4;

Seconds thread_time() { return *energy::read_clock(CLOCK_THREAD_CPUTIME_ID); }

/// What that much CPU time has cost in this study.
Joules price(Seconds cpu_time, const energy::Energy& energy) {
  const energy::Part& cpu = energy.parts[static_cast<size_t>(energy::Component::cpu)];
  if (energy.cpu_time <= Seconds{}) return {};
  return (cpu.measured + cpu.estimated) * (cpu_time / energy.cpu_time);
}

/// Whether a trial failed for want of room for its checkpoint, as all after it would.
bool found_no_room(const Event& failure, const Checkpoints& checkpoints) {
  if (!checkpoints.trials().contains(failure.trial)) return false;
  const std::filesystem::path folder = checkpoints.folder(failure.trial);
  const auto says = [&](std::string_view words) { return failure.reason.contains(words); };
  return is_disk_full(folder) ||
         (says(folder.native()) && (says(std::strerror(ENOSPC)) || says(std::strerror(EDQUOT))));
}

}  // namespace

std::optional<tune::Study::End> Driver::run() {
  if (setup_.ended) {
    wind_up();
    return setup_.ended;
  }
  if (!setup_.budget && !study_.options().trials) {
    const bool grid = study_.options().algorithm == tune::Algorithm::grid;
    setup_.observer.note(grid
                             ? "No budget was given, so the whole grid is run."
                             : fmt::format("No budget was given, so the study spends about {} full "
                                           "trainings' worth, or less if more is unlikely to help.",
                                           tune::Options::default_trainings));
  }
  for (const tune::Trial& trial : study_.trials()) set_aside(trial.id);
  succeeded_ = study_.top().has_value();
  try {
    loop();
  } catch (...) {
    wind_up();
    throw;
  }
  const bool interrupted = setup_.observer.interrupted();
  // Giving up the paused trials changes the study, which may then see more to do.
  const auto ending = interrupted ? std::nullopt : study_.end();
  wind_up();
  if (!interrupted && !study_.top() && !failures_.empty()) {
    throw TrialsFail("no trial succeeded. Trial {} {}", failures_[0].trial, failures_[0].reason);
  }
  return ending;
}

void Driver::loop() {
  read_meter();
  while (!setup_.observer.interrupted()) {
    dispatch();
    if (out_.empty()) return;
    const std::vector<Event> events = setup_.executor.wait();
    if (setup_.executor.pausing() != study_.options().pausing) {
      setup_.journal.set_pausing(setup_.executor.pausing());
    }
    for (const Event& event : events) handle(event);
    read_meter();
    for (const Event& event : events) {
      if (event.kind == Event::Kind::paused) extend_or_drop(event.trial);
    }
    cut_short(events);
    if (bill_.time - written_at_ >= setup_.write_delay) write_rows();
    release();
    make_room(checkpoints_while_running);
    setup_.observer.progress(study_, bill_);
  }
}

void Driver::read_meter() {
  bill_ = setup_.earlier;
  bill_ += setup_.meter.read();
  if (!setup_.budget) return;
  // The study knows only the energy that it was told of. What it may add to that is what is left,
  // at the rate at which energy has used the budget up so far.
  const double share = share_spent(*setup_.budget, bill_.spending());
  if (share <= 0) return;
  const Joules left = std::max(bill_.energy.total(), Joules{1e-6}) * std::max(1 / share - 1, 0.0);
  study_.set_budget(study_.spent() + left);
}

void Driver::write_rows() {
  const Json rows = setup_.journal.take_rows();
  if (!rows.empty()) setup_.meter.record("events", rows);
  written_at_ = bill_.time;
}

void Driver::dispatch() {
  const Seconds before = thread_time();
  const size_t waiting = queued_.size();
  const size_t vacancies = setup_.executor.vacancies();
  while (std::cmp_less(out_.size() + queued_.size(), study_.options().workers) &&
         queued_.size() < vacancies) {
    std::optional<tune::Job> job = study_.ask();
    if (!job) break;
    setup_.journal.give(*job);
    queued_.push_back(std::move(*job));
  }
  if (queued_.size() > waiting) setup_.journal.thought(price(thread_time() - before, bill_.energy));
  while (!queued_.empty()) {
    const tune::Job& job = queued_.front();
    if (out_.contains(job.trial) || (job.parent && out_.contains(*job.parent))) break;
    // What a trial reported while its job waited may have ended it.
    if (is(job.trial, State::running)) launch(job);
    queued_.pop_front();
    if (queued_.empty() && out_.empty()) return dispatch();
  }
}

void Driver::launch(const tune::Job& job) {
  if (job.start == 0) setup_.executor.stop(job.trial);
  setup_.checkpoints.prepare(job);
  out_.insert(job.trial);
  setup_.executor.start(
      {job, study_.last_epoch(job.config), trial_seed(study_.options().seed, job.trial)});
}

void Driver::handle(const Event& event) {
  Journal& journal = setup_.journal;
  if (event.kind == Event::Kind::report) {
    journal.tell(event.trial, event.epoch, event.value, event.energy);
    const tune::Trial& trial = study_.trials()[event.trial];
    if (trial.reports.size() > endless && study_.last_epoch(trial.config) == 0) {
      throw UsageError(
          "trial {} has not ended after {} epochs. Give the last epoch with --max-epochs, or "
          "max_epochs= in Python.",
          event.trial, endless);
    }
    return;
  }
  out_.erase(event.trial);
  journal.charge(event.trial, event.energy);
  if (event.kind == Event::Kind::failed) return note_failure(event);
  succeeded_ |= !study_.trials()[event.trial].reports.empty();
  if (event.kind == Event::Kind::finished) journal.finish(event.trial);
  if (event.kind == Event::Kind::lost && !is(event.trial, State::done)) {
    if (event.epoch > 0) {
      journal.interrupt(event.trial, event.epoch);
    } else {
      journal.lost(event.trial);
    }
    std::erase_if(queued_, [&](const tune::Job& job) { return job.trial == event.trial; });
  }
}

void Driver::note_failure(const Event& event) {
  if (found_no_room(event, setup_.checkpoints)) {
    throw Error("the disk is full, so trial {} cannot save in {}. Make room, and resume the study.",
                event.trial, setup_.checkpoints.folder(event.trial).string());
  }
  setup_.journal.fail(event.trial);
  setup_.observer.note(
      fmt::format("Trial {} {}.", event.trial, event.reason.substr(0, event.reason.find('\n'))));
  if (failures_.size() < failures_to_give_up) failures_.push_back(event);
  if (succeeded_ || failures_.size() < failures_to_give_up) return;
  throw TrialsFail("the first {} trials all failed. Trial {} {}", failures_.size(),
                   failures_[0].trial, failures_[0].reason);
}

void Driver::extend_or_drop(tune::TrialId trial) {
  if (study_.options().pausing != tune::Pausing::never || !is(trial, State::paused)) return;
  const Seconds before = thread_time();
  const std::optional<tune::Job> job = study_.extend(trial);
  setup_.journal.thought(price(thread_time() - before, bill_.energy));
  if (job) {
    setup_.journal.give(*job);
    return launch(*job);
  }
  setup_.executor.stop(trial);
  setup_.journal.lost(trial);
}

/// Once the budget is spent or the target met, each job ends with the epoch that it is in. One that
/// takes far longer than any before it is taken to hang.
void Driver::cut_short(const std::vector<Event>& events) {
  const Seconds silence = bill_.time - std::max(reported_at_, setup_.earlier.time);
  if (!events.empty()) {
    longest_silence_ = std::max(longest_silence_, silence);
    reported_at_ = bill_.time;
  }
  if (study_.end() != End::budget && study_.end() != End::target) return;
  const bool hung = succeeded_ && silence > Seconds{10} + longest_silence_ * 10;
  for (const tune::TrialId trial : std::set(out_)) {
    const bool between_epochs = std::ranges::any_of(
        events, [&](const Event& event) { return event.trial == trial && event.epoch > 0; });
    if (hung || (between_epochs && is(trial, State::running))) set_aside(trial);
  }
}

/// Ends the trial's process, and tells the study how much of its state is left.
void Driver::set_aside(tune::TrialId trial) {
  const bool ended_by_itself = !setup_.executor.in_memory(trial) && is(trial, State::paused) &&
                               setup_.checkpoints.saved(trial) &&
                               setup_.executor.pausing() == tune::Pausing::restart;
  setup_.journal.charge(trial, setup_.executor.stop(trial));
  out_.erase(trial);
  std::erase_if(queued_, [&](const tune::Job& job) { return job.trial == trial; });
  const auto& reports = study_.trials()[trial].reports;
  const int reported = reports.empty() ? 0 : reports.back().epoch;
  const bool survives = ended_by_itself || setup_.executor.can_restart(trial);
  const int held = survives ? setup_.checkpoints.epochs(trial, reported) : 0;
  if (is(trial, State::paused) && !survives) {
    setup_.journal.lost(trial);
  } else if (is(trial, State::running) || (is(trial, State::paused) && held < reported)) {
    setup_.journal.interrupt(trial, held);
  }
}

void Driver::release() {
  const std::vector<tune::TrialId> released = study_.take_released();
  released_.insert_range(released);
  std::optional<std::set<tune::TrialId>> winners;
  std::erase_if(released_, [&](tune::TrialId trial) {
    if (needed(trial)) return false;
    setup_.executor.stop(trial);
    if (!setup_.checkpoints.trials().contains(trial)) return true;
    if (!winners) winners = contenders(study_);
    if (winners->contains(trial)) return false;
    setup_.checkpoints.remove(trial);
    return true;
  });
}

void Driver::make_room(size_t most_checkpoints) {
  Checkpoints& checkpoints = setup_.checkpoints;
  if (setup_.executor.crowded()) {
    for (const tune::TrialId trial : study_.expendable()) {
      if (!needed(trial) && setup_.executor.crowds(trial)) set_aside(trial);
      if (!setup_.executor.crowded()) break;
    }
  }
  const bool population = study_.options().algorithm == tune::Algorithm::pbt;
  if (population || checkpoints.trials().size() <= most_checkpoints) return;
  const std::set<tune::TrialId> winners = contenders(study_);
  for (const tune::TrialId trial : study_.expendable()) {
    if (checkpoints.trials().size() <= most_checkpoints + winners.size()) break;
    if (needed(trial) || setup_.executor.in_memory(trial) || winners.contains(trial)) continue;
    if (!checkpoints.trials().contains(trial)) continue;
    checkpoints.remove(trial);
    setup_.journal.lost(trial);
  }
}

void Driver::wind_up() {
  const bool complete = out_.empty() && study_.end();
  for (const tune::Trial& trial : study_.trials()) {
    if (trial.state == State::running || setup_.executor.in_memory(trial.id)) set_aside(trial.id);
  }
  release();
  if (complete) make_room(checkpoints_at_the_end);
  setup_.executor.close();
  write_rows();
  setup_.meter.record("trials", trial_rows(study_, setup_.meter.id()));
}

bool Driver::is(tune::TrialId trial, State state) const {
  return study_.trials()[trial].state == state;
}

bool Driver::needed(tune::TrialId trial) const {
  return out_.contains(trial) || std::ranges::any_of(queued_, [&](const tune::Job& job) {
           return job.trial == trial || job.parent == trial;
         });
}

}  // namespace leanwatt::jobs

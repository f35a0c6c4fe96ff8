#include "jobs/tuning/remote/remote_executor.h"

#include <algorithm>
#include <ranges>

#include "jobs/tuning/remote/node_settings.h"
#include "jobs/tuning/remote/protocol.h"

namespace leanwatt::jobs {
namespace {

constexpr int longest_wait_ms = 100;

bool is_idle(const Worker& worker) { return worker.ready && !worker.job; }

/// The idle worker with the fewest paused trials, which will want it later.
Worker* emptiest(std::map<int, Worker>& workers, const std::map<tune::TrialId, int>& homes) {
  auto idle = workers | std::views::values | std::views::filter(is_idle);
  if (idle.empty()) return nullptr;
  std::map<int, int> paused;
  for (const auto& [trial, home] : homes) ++paused[home];
  return &*std::ranges::min_element(idle, {}, [&](const Worker& one) { return paused[one.id]; });
}

Json worker_setup(const RemoteExecutor::Setup& setup) {
  Json json{{"command", setup.command},
            {"stepwise", setup.command.is_null()},
            {"settings", pack_settings(setup.settings)}};
  if (setup.memory_cap) json["memory_cap"] = *setup.memory_cap;
  return json;
}

}  // namespace

int useful_workers(const tune::Options& options) {
  const int most =
      options.algorithm == tune::Algorithm::pbt ? options.population : Cluster::most_workers;
  return std::min(most, options.trials.value_or(most));
}

RemoteExecutor::RemoteExecutor(Setup setup, Checkpoints& checkpoints, Meter& meter)
    : setup_(std::move(setup)),
      checkpoints_(checkpoints),
      crew_(setup_.cluster, worker_setup(setup_), meter, *this),
      suspect_(checkpoints.trials()) {
  crew_.habits = setup_.habits;
}

tune::Pausing RemoteExecutor::pausing() const {
  return crew_.cannot_pause() ? tune::Pausing::never : setup_.pausing;
}

size_t RemoteExecutor::vacancies() const {
  const auto workers = crew_.workers() | std::views::values;
  const size_t idle = std::ranges::count_if(workers, is_idle);
  const size_t ready = std::ranges::count_if(workers, &Worker::ready);
  if (ready == 0) return waiting_.empty() ? 1 : 0;
  // Jobs that wait beside an idle worker wait for their own. Others go first, within reason.
  return waiting_.size() < ready ? idle : 0;
}

void RemoteExecutor::start(const Assignment& assignment) {
  const tune::Job& job = assignment.job;
  if (job.start == 0) suspect_.erase(job.trial);
  if (checkpoints_.saved(job.trial)) checkpoints_.mark(job.trial, job.start);
  waiting_.push_back(assignment);
  just_started_ = true;
  place();
}

Worker* RemoteExecutor::home_of(tune::TrialId trial) {
  const auto found = homes_.find(trial);
  return found == homes_.end() ? nullptr : &crew_.workers().at(found->second);
}

void RemoteExecutor::place() {
  std::erase_if(waiting_, [&](const Assignment& assignment) {
    Worker* home = home_of(assignment.job.trial);
    if (home == nullptr || !is_idle(*home)) return false;
    hand_over(assignment, *home);
    return true;
  });
  std::erase_if(waiting_, [&](const Assignment& assignment) {
    const tune::TrialId trial = assignment.job.trial;
    Worker* home = home_of(trial);
    if (home == nullptr && assignment.job.start > 0 && !checkpoints_.saved(trial)) {
      events_.push_back({Event::Kind::lost, trial});
      return true;
    }
    if (home != nullptr && (suspect_.contains(trial) || !can_restart(trial))) return false;
    Worker* worker = emptiest(crew_.workers(), homes_);
    if (worker == nullptr) return false;
    if (home != nullptr) evict(trial, *home, false);
    hand_over(assignment, *worker);
    return true;
  });
}

void RemoteExecutor::hand_over(const Assignment& assignment, Worker& worker) {
  const tune::TrialId trial = assignment.job.trial;
  if (homes_.emplace(trial, worker.id).second && assignment.job.start > 0) {
    worker.outbox.add_files({{"kind", "checkpoint"}, {"trial", trial}}, checkpoints_.folder(trial));
  }
  worker.outbox.add(to_item(assignment));
  worker.job = assignment;
  worker.reached = 0;
  worker.counted = worker.spent;
}

std::vector<Event> RemoteExecutor::wait() {
  // A job that has to wait leaves a worker for the next one.
  const bool can_take_more = std::exchange(just_started_, false) && vacancies() > 0;
  crew_.listen(events_.empty() && !can_take_more ? longest_wait_ms : 0);
  place();
  if (crew_.habits != setup_.habits && setup_.learnt) setup_.learnt(setup_.habits = crew_.habits);
  return std::exchange(events_, {});
}

void RemoteExecutor::evict(tune::TrialId trial, Worker& worker, bool keep) {
  homes_.erase(trial);
  worker.outbox.withdraw(trial);
  worker.outbox.add({{"kind", "stop"}, {"trial", trial}, {"keep", keep}});
  if (worker.calling) worker.muted.insert(trial);
  worker.crowded = false;
}

Joules RemoteExecutor::stop(tune::TrialId trial) {
  std::erase_if(waiting_, [&](const Assignment& waiting) { return waiting.job.trial == trial; });
  std::erase_if(events_, [&](const Event& event) { return event.trial == trial; });
  Worker* worker = home_of(trial);
  if (worker == nullptr) return {};
  if (!worker->job || worker->job->job.trial != trial) {
    evict(trial, *worker, false);
    return {};
  }
  // A function cannot be reached before its epoch ends, which may be hours away.
  const bool keep = worker->reached > 0 && !worker->held && !(stepwise() && worker->calling);
  const Joules energy = std::max(worker->spent - worker->counted, Joules{});
  evict(trial, *worker, keep);
  worker->job.reset();
  worker->held.reset();
  if (keep && !stepwise()) suspect_.insert(trial);
  if (keep) crew_.settle(worker->id);
  return energy;
}

bool RemoteExecutor::can_restart(tune::TrialId trial) const {
  const bool knows_its_epoch =
      stepwise() || pausing() == tune::Pausing::restart || crew_.habits.value("numbered", false);
  return knows_its_epoch && checkpoints_.saved(trial);
}

bool RemoteExecutor::crowded() {
  return std::ranges::any_of(crew_.workers() | std::views::values, &Worker::crowded);
}

bool RemoteExecutor::crowds(tune::TrialId trial) const {
  return in_memory(trial) && crew_.workers().at(homes_.at(trial)).crowded;
}

bool RemoteExecutor::in_memory(tune::TrialId trial) const { return homes_.contains(trial); }

void RemoteExecutor::close() { crew_.dismiss(stepwise()); }

}  // namespace leanwatt::jobs

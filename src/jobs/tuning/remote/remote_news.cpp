// What RemoteExecutor makes of its workers' replies and deaths.

#include <fmt/format.h>

#include <algorithm>

#include "jobs/tuning/remote/protocol.h"
#include "jobs/tuning/remote/remote_executor.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using Kind = Event::Kind;

/// A trial under which this many workers die at the same point is taken to be the cause.
constexpr int deaths_to_fail = 3;
constexpr size_t largest_log = 32U << 20U;

}  // namespace

void RemoteExecutor::note(const std::string& message) {
  if (noted_.insert(message).second) setup_.note(message);
}

void RemoteExecutor::heard(Worker& worker, const Json& item) {
  const Json& kind = item.at("kind");
  if (kind == "log") return write_log(item);
  const tune::TrialId trial = item.at("trial");
  if (kind == "checkpoint") return unpack(item, checkpoints_.arrivals(trial));
  if (kind == "stored") {
    return checkpoints_.admit(
        trial, item.contains("epoch") ? std::optional<int>(item["epoch"]) : std::nullopt);
  }
  if (home_of(trial) != &worker) return;
  Event event = event_of(item);
  if (item.contains("logs")) {
    const std::string theirs = item["logs"];
    const size_t at = event.reason.rfind(theirs);
    if (at != std::string::npos) event.reason.replace(at, theirs.size(), setup_.logs);
  }
  handle(worker, std::move(event), item.at("in_memory"));
}

void RemoteExecutor::handle(Worker& worker, Event event, bool in_memory) {
  const tune::TrialId trial = event.trial;
  if (!worker.job || worker.job->job.trial != trial) {
    homes_.erase(trial);  // it died while it waited
    return events_.push_back(std::move(event));
  }
  if (worker.held) events_.push_back(*std::exchange(worker.held, std::nullopt));
  if (event.kind == Kind::report) {
    suspect_.erase(trial);
    worker.reached = event.epoch;
    if (event.epoch >= worker.job->job.until) {
      worker.held = std::move(event);
      return;
    }
    worker.counted = worker.spent;
    return events_.push_back(std::move(event));
  }
  if (event.kind == Kind::failed && suspect_.erase(trial) > 0) event.kind = Kind::lost;
  if (in_memory && !stepwise()) suspect_.insert(trial);
  if (!in_memory) homes_.erase(trial);
  worker.job.reset();
  events_.push_back(std::move(event));
}

void RemoteExecutor::died(Worker& worker) {
  setup_.note("A worker was lost. Its trials go on elsewhere.");
  std::erase_if(homes_, [&](const auto& entry) {
    const auto [trial, home] = entry;
    if (home != worker.id) return false;
    if (worker.job && worker.job->job.trial == trial) return true;
    if (can_restart(trial)) return true;
    std::erase_if(waiting_, [&](const Assignment& waiting) { return waiting.job.trial == trial; });
    events_.push_back({Kind::lost, trial});
    return true;
  });
  if (!worker.job) return;
  const tune::Job& job = worker.job->job;
  Event end{Kind::lost, job.trial, std::max(worker.spent - worker.counted, Joules{})};
  if (++deaths_[{job.trial, std::max(worker.reached, job.start)}] >= deaths_to_fail) {
    end.kind = Kind::failed;
    end.reason = fmt::format("ended its worker {} times, as by a crash or for lack of memory",
                             deaths_to_fail);
  } else if (can_restart(job.trial)) {
    end.epoch = checkpoints_.epochs(job.trial, job.start);
  }
  events_.push_back(std::move(end));
}

void RemoteExecutor::write_log(const Json& item) const {
  fs::create_directories(setup_.logs);
  const fs::path log = setup_.logs / item.at("name").get<std::string>();
  if (fs::exists(log) && fs::file_size(log) > largest_log) {
    fs::rename(log, log.string() + ".earlier");
  }
  append_bytes(log, item.at("bytes"));
}

}  // namespace leanwatt::jobs

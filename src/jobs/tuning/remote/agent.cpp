#include "jobs/tuning/remote/agent.h"

#include <sys/utsname.h>

#include <algorithm>

#include "core/error.h"
#include "energy/process_info.h"
#include "energy/resources.h"
#include "jobs/measure/records.h"
#include "jobs/tuning/remote/node_settings.h"
#include "jobs/tuning/remote/protocol.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using energy::steady_now;

/// Reports that follow each other this closely share a reply.
constexpr Seconds batching{0.01};
/// The most of a function's work that dies with its node, apart from the epoch under way.
constexpr Seconds between_checkpoints{60};
constexpr Seconds between_spans{10};

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace

Agent::Agent(const Json& setup, fs::path scratch, double share,
             const std::function<Guest(const Site&)>& invite)
    : scratch_(std::move(scratch)),
      stepwise_(setup.at("stepwise")),
      checkpoints_(scratch_ / "checkpoints"),
      spans_sent_at_(steady_now()) {
  if (setup.at("version") != LEANWATT_VERSION) {
    throw UsageError("{} has leanwatt {}, and the driver {}. Install the same on every node.",
                     host_name(), LEANWATT_VERSION, setup["version"].get<std::string>());
  }
  adopt_settings(setup.at("settings"), scratch_);
  meter_ = std::make_unique<Meter>("worker on " + host_name(), "worker", MeterSettings{},
                                   Meter::Options{.with_start_up = true});
  const bool needs_files = !stepwise_ && !enter_folder(setup);
  const auto usual_cap = static_cast<uint64_t>(energy::memory_capacity() * share / 2);
  guest_ = invite(
      {*meter_, checkpoints_, scratch_ / "logs", setup.value("memory_cap", usual_cap),
       [this](const std::string& text) { outbox_.add({{"kind", "note"}, {"text", text}}); }});
  outbox_.add({{"kind", "ready"}, {"needs_files", needs_files}});
  const Json hardware = recorded_rows({}, "hardware", Json::object());
  outbox_.add({{"kind", "rows"}, {"table", "hardware"}, {"rows", hardware}});
}

/// The driver's own folder if this node has it, with the same files. Else an empty one.
bool Agent::enter_folder(const Json& setup) {
  std::error_code missing;
  fs::current_path(setup.at("folder").get<std::string>(), missing);
  const auto is_here = [](const Json& file) { return file.at(1) == Json(fingerprint(file.at(0))); };
  if (!missing && std::ranges::all_of(setup.at("files"), is_here)) return true;
  fs::create_directories(scratch_ / "work");
  fs::current_path(scratch_ / "work");
  return false;
}

Json Agent::bill() {
  const Run run = meter_->run();
  return {{"run", to_row(run)}, {"hardware", run.bill.hardware}};
}

Json Agent::serve(const Json& call) {
  if (guest_.share_habits) guest_.share_habits(call.at("habits"));
  if (outbox_.empty()) {
    for (const tune::TrialId trial : std::exchange(departed_, {})) checkpoints_.remove(trial);
  }
  for (const Json& item : call.at("items")) obey(item);
  const Seconds began = steady_now();
  while (job_ && !outbox_.has_files() && steady_now() - began < batching) {
    const std::vector<Event> events = guest_.executor->wait();
    for (const Event& event : events) pass_on(event);
    if (!job_ && steady_now() - spans_sent_at_ > between_spans) send_spans();
    if (job_ && stepwise_ && !events.empty() &&
        steady_now() - checkpoint_sent_at_ > between_checkpoints) {
      send_checkpoint(job_->job.trial, events.back().epoch);
    }
  }
  Json reply = bill();
  reply["items"] = outbox_.take();
  reply["busy"] = job_ || !outbox_.empty();
  reply["crowded"] = guest_.executor->crowded();
  reply["pausing"] = guest_.executor->pausing();
  reply["habits"] = guest_.share_habits ? guest_.share_habits(call["habits"]) : Json::object();
  return reply;
}

void Agent::obey(const Json& item) {
  const auto& kind = item.at("kind").get_ref<const std::string&>();
  const tune::TrialId trial = item.value("trial", 0);
  if (kind == "file") return unpack(item, scratch_ / "work");
  if (kind == "close") return send_spans();
  if (departed_.erase(trial) > 0) checkpoints_.remove(trial);
  if (kind == "checkpoint") return unpack(item, checkpoints_.open(trial));
  if (kind == "start") {
    job_ = assignment_of(item);
    if (job_->job.start > 0 && checkpoints_.saved(trial)) checkpoints_.open(trial);
    checkpoint_sent_at_ = steady_now();
    return guest_.executor->start(*job_);
  }
  // With reports that the driver never saw, the checkpoint would be ahead of the study.
  const bool is_ahead = outbox_.withdraw(trial);
  const bool was_running = job_ && job_->job.trial == trial;
  guest_.executor->stop(trial);
  if (was_running) job_.reset();
  send_log(trial);
  if (was_running && item.at("keep") && !is_ahead && guest_.executor->can_restart(trial)) {
    send_checkpoint(trial, std::nullopt);
  }
  departed_.insert(trial);
}

void Agent::pass_on(const Event& event) {
  using enum Event::Kind;
  const bool in_memory = guest_.executor->in_memory(event.trial);
  send_log(event.trial);
  if (event.kind == paused || event.kind == finished) send_checkpoint(event.trial, std::nullopt);
  Json item = to_item(event);
  item["in_memory"] = in_memory;
  if (event.kind == failed) item["logs"] = scratch_ / "logs";
  outbox_.add(std::move(item));
  if (event.kind == report) return;
  if (job_ && job_->job.trial == event.trial) job_.reset();
  if (!in_memory) departed_.insert(event.trial);
}

void Agent::send_checkpoint(tune::TrialId trial, std::optional<int> job_goes_on_after) {
  checkpoint_sent_at_ = steady_now();
  if (!checkpoints_.saved(trial)) return;
  outbox_.add_files({{"kind", "checkpoint"}, {"trial", trial}}, checkpoints_.folder(trial));
  Json end{{"kind", "stored"}, {"trial", trial}};
  if (job_goes_on_after) end["epoch"] = *job_goes_on_after;
  outbox_.add(std::move(end));
}

void Agent::send_log(tune::TrialId trial) {
  const fs::path log = scratch_ / "logs" / fmt::format("{}.log", trial);
  if (stepwise_ || !fs::exists(log) || fs::is_empty(log)) return;
  outbox_.add({{"kind", "log"}, {"name", log.filename()}, {"bytes", read_bytes(log)}});
  fs::resize_file(log, 0);
}

/// What trials have metered by themselves, as with lw.meter.
void Agent::send_spans() {
  spans_sent_at_ = steady_now();
  std::vector<Json> rows = recorded_rows({}, "runs", Json::object());
  std::erase_if(rows, [&](const Json& row) {
    return row.at("state") == "running" || !spans_sent_.insert(row.at("id")).second;
  });
  if (!rows.empty()) outbox_.add({{"kind", "rows"}, {"table", "runs"}, {"rows", rows}});
}

}  // namespace leanwatt::jobs

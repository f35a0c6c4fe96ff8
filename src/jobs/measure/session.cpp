#include "jobs/measure/session.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <ranges>
#include <thread>

namespace leanwatt::jobs {
namespace {

using energy::steady_now;

/// Sampling takes at most this share of a core, as long as it can be done in the longest gap.
constexpr double sampling_share = 6e-4;
constexpr Seconds shortest_sampling_gap{1};
constexpr Seconds longest_sampling_gap{5};
constexpr Seconds writing_gap{2.5};
constexpr size_t most_prepared = 16;

/// Waiting until a row is stored costs more than all the rest of a span. So in a burst of brief
/// spans with no pause between them, as around training steps, only the first ones wait.
constexpr int most_waits = 32;
constexpr Seconds brief{0.1};
constexpr Seconds shortest_pause{0.02};

constinit std::mutex mutex;
constinit Session* current = nullptr;
constinit bool hooked = false;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "unset";
}

/// The run's intensity becomes the mean that gives the sum of each part's own carbon.
void add_elsewhere(LiveRun& live) {
  Run& run = live.run;
  const Bill here = run.bill;
  for (const auto& [id, bill] : live.elsewhere) run.bill += bill;
  run.bill.time = here.time;
  const Joules total = run.bill.energy.total();
  run.timeline.add(run.started, run.started + here.time, total - here.energy.total());
  if (total > Joules{}) run.intensity = run.bill.carbon.value / run.pue / (total / kilowatt_hour);
}

}  // namespace

Session::Lock::Lock() : lock_(mutex) {
  if (current == nullptr) {
    if (!std::exchange(hooked, true)) install_hooks();
    current = new Session;
  }
  session_ = current;
}

void Session::install_hooks() {
  const auto in_child = [] {
    if (Session* inherited = std::exchange(current, nullptr)) {
      inherited->scribe_.disown();
      inherited->lineage_.disown();
    }
    mutex.unlock();
  };
  pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, in_child);
  std::atexit([] {
    const std::scoped_lock lock(mutex);
    if (current == nullptr) return;
    while (!current->open_.empty()) current->close(*current->open_.back(), RunState::interrupted);
    current->scribe_.sync();
  });
}

Session::Prepared& Session::prepare(const MeterSettings& settings) {
  // Programs choose their GPUs by setting this variable, which may be after an earlier span.
  std::string surroundings = variable("CUDA_VISIBLE_DEVICES") + variable("LEANWATT_SYSTEM_ROOT");
  if (open_.empty() && surroundings != surroundings_) {
    accountant_.reset();
    prepared_.clear();
    surroundings_ = std::move(surroundings);
  }
  MeterSettings completed = complete(settings);
  for (Prepared& known : prepared_) {
    if (known.setup->settings == completed) return known;
  }
  const auto setup = std::make_shared<Setup>(std::move(completed));
  if (!accountant_) accountant_ = std::make_unique<energy::Accountant>(energy::system_root());
  if (prepared_.size() == most_prepared) prepared_.erase(prepared_.begin());
  return prepared_.emplace_back(setup,
                                std::make_shared<Hardware>(*setup->model, accountant_->sensors()));
}

void Session::open(LiveRun& live, const MeterSettings& settings, bool scoped,
                   std::shared_ptr<energy::Span> within) {
  auto& [setup, hardware, announced] = prepare(settings);
  if (!sampling_) start_sampling();
  if (!announced || steady_now() - last_closed_ > shortest_pause) waits_ = 0;
  live.session = this;
  live.setup = setup;
  live.hardware = hardware;
  live.run.id = lineage_.open();
  live.run.started = energy::calendar_now();
  live.run.pue = setup->pue;
  live.run.process = scribe_.owner();
  live.run.hardware = hardware->id;
  live.span = std::make_shared<energy::Span>(energy::Account(setup->model), live.run.id, scoped);
  accountant_->open(live.span, std::move(within));
  live.run.parent = live.span->parent ? live.span->parent->id : lineage_.parent();
  open_.push_back(&live);
  restate(live);
  // The next sample writes the rows of those that follow closely, if they last that long.
  if (announced && steady_now() - *announced < shortest_sampling_gap) return;
  announced = steady_now();
  scribe_.put(setup->folder(), "hardware",
              {{"id", hardware->id}, {"description", hardware->description}});
  write(live);
  live.due = {};
}

void Session::restate(LiveRun& live) {
  const energy::Cost cost = accountant_->cost(*live.span);
  const bool used_gpu = cost.energy[energy::Component::gpu].total() > Joules{};
  Bill& bill = live.run.bill = {
      .energy = cost.energy,
      .time = cost.time,
      .machine = cost.machine,
      .gap = cost.gap,
      .notes = live.notes,
      .hardware = hardware_text(live.hardware->cpu, used_gpu ? live.hardware->gpus : "")};
  if (cost.gap > Seconds{}) {
    bill.notes.emplace_back("A sensor failed for part of the time, and the model filled the gap.");
  }
  if (cost.shared_gpu) {
    bill.notes.emplace_back(
        "The driver does not say which of a GPU's processes are this job's, so all of that GPU is "
        "billed, as an estimate.");
  }
  if (cost.lost_children) {
    bill.notes.emplace_back(
        "A process ignores SIGCHLD, so Linux keeps no account of its children, and those that "
        "lived under a second may be missing.");
  }
  live.run.gb_seconds = cost.gb_seconds;
  live.run.timeline = live.span->account.timeline();
  live.run.price(live.setup->grid);
  if (!live.elsewhere.empty()) add_elsewhere(live);
}

void Session::include(const Run& part) {
  std::string owner = part.parent;
  for (LiveRun* live : std::views::reverse(open_)) {
    if (live->run.id != owner) continue;
    live->elsewhere[part.id] = part.bill;
    owner = live->span->parent ? live->span->parent->id : "";
  }
}

void Session::refresh(LiveRun& live) {
  accountant_->update();
  restate(live);
}

void Session::write(LiveRun& live) {
  Json row = to_row(live.run);
  if (const std::string trace = live.span->account.trace().json(); !trace.empty()) {
    auto& power = row["power"].get_ref<std::string&>();
    power.insert(power.size() - 1, R"(,"trace":)" + trace);
  }
  scribe_.put(live.setup->folder(), "runs", std::move(row));
  live.due = steady_now() + writing_gap;
}

void Session::close(LiveRun& live, RunState state) {
  accountant_->close(*live.span);
  std::erase(open_, &live);
  lineage_.close(live.run.id);
  live.run.state = state;
  restate(live);
  write(live);
  if (live.run.bill.time >= brief || waits_ < most_waits) scribe_.sync();
  waits_ = std::min(waits_ + 1, most_waits);
  last_closed_ = steady_now();
}

void Session::start_sampling() {
  // The thread inherits this mask, so the user's signals go to the user's threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const auto work = [](void* session) -> void* {
    static_cast<Session*>(session)->sample();
    return nullptr;
  };
  sampling_ = pthread_create(&thread, nullptr, work, this) == 0 && pthread_detach(thread) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Session::sample() {
  pthread_setname_np(pthread_self(), "lw-meter");
  for (Seconds gap = shortest_sampling_gap;;) {
    const Seconds spent = *energy::read_clock(CLOCK_THREAD_CPUTIME_ID);
    std::this_thread::sleep_for(std::chrono::duration<double>(gap.value));
    const std::scoped_lock lock(mutex);
    scribe_.check();
    sampling_ = !open_.empty();
    if (!sampling_) return;
    accountant_->update();
    for (LiveRun* live : open_) {
      if (live->due > steady_now()) continue;
      restate(*live);
      write(*live);
    }
    const Seconds cost = *energy::read_clock(CLOCK_THREAD_CPUTIME_ID) - spent;
    gap = std::clamp(cost / sampling_share, shortest_sampling_gap, longest_sampling_gap);
  }
}

}  // namespace leanwatt::jobs

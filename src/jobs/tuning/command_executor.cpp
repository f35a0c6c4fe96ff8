#include "jobs/tuning/command_executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "energy/resources.h"

namespace leanwatt::jobs {
namespace {

constexpr int longest_wait_ms = 200;
/// Each holds three of our file descriptors.
constexpr size_t most_frozen = 64;

constexpr std::array<std::pair<const char*, bool Habits::*>, 4> habit_names{
    {{"from_zero", &Habits::from_zero},
     {"numbered", &Habits::numbered},
     {"reports_often", &Habits::reports_often},
     {"overruns", &Habits::overruns}}};

}  // namespace

tune::Pausing pausing_of(const CommandTemplate& command) {
  if (!command.uses("until")) return tune::Pausing::free;
  return command.uses("checkpoint") ? tune::Pausing::restart : tune::Pausing::never;
}

CommandExecutor::CommandExecutor(Setup setup, Checkpoints& checkpoints, Meter& meter)
    : setup_(std::move(setup)),
      checkpoints_(checkpoints),
      meter_(meter),
      suspect_(checkpoints.trials()) {
  std::filesystem::create_directories(setup_.logs);
}

Json CommandExecutor::habits() const {
  Json json{{"metric", setup_.rules.format.metric()}};
  for (const auto& [name, habit] : habit_names) json[name] = setup_.rules.habits.*habit;
  return json;
}

void CommandExecutor::adopt(const Json& habits) {
  for (const auto& [name, habit] : habit_names) {
    setup_.rules.habits.*habit |= habits.value(name, false);
  }
}

size_t CommandExecutor::free_slot() const {
  std::vector<bool> taken(setup_.slots.size());
  for (const auto& [trial, live] : live_) {
    if (!live.process->frozen()) taken[live.slot] = true;
  }
  return std::ranges::find(taken, false) - taken.begin();
}

void CommandExecutor::start(const Assignment& assignment) {
  const tune::TrialId trial = assignment.job.trial;
  if (assignment.job.start == 0) {
    live_.erase(trial);
    suspect_.erase(trial);
  }
  if (const auto found = live_.find(trial); found != live_.end()) {
    Live& live = found->second;
    // A trial that cannot pause goes on at once, and must keep its GPUs.
    const size_t slot = setup_.pausing == tune::Pausing::never ? live.slot : free_slot();
    const bool moved = std::exchange(live.slot, slot) != slot;
    live.process->resume(assignment, moved ? setup_.slots.at(slot).cpus : std::span<const int>{});
    return;
  }
  const size_t slot = free_slot();
  const auto folder = setup_.command.uses("checkpoint") ? checkpoints_.open(trial) : "";
  live_[trial] = {std::make_unique<CommandTrial>(
                      assignment, setup_.slots.at(slot), setup_.command.fill(assignment, folder),
                      setup_.logs / fmt::format("{}.log", trial), setup_.rules, meter_),
                  slot};
}

std::vector<Event> CommandExecutor::wait() {
  std::vector<pollfd> sources;
  for (const auto& [trial, live] : live_) live.process->watch(sources);
  poll(sources.data(), sources.size(), longest_wait_ms);

  const Habits known = setup_.rules.habits;
  const std::string metric = setup_.rules.format.metric();
  std::vector<Event> events;
  for (auto entry = live_.begin(); entry != live_.end();) {
    Live& live = entry->second;
    const bool was_frozen = live.process->frozen();
    if (live.process->collect(events)) {
      if (!was_frozen && live.process->frozen()) weigh(live);
      ++entry;
    } else {
      reinterpret(events.back(), *live.process);
      entry = live_.erase(entry);
    }
  }
  if (setup_.rules.habits != known || setup_.rules.format.metric() != metric) {
    setup_.learnt(habits());
  }
  return events;
}

void CommandExecutor::reinterpret(Event& end, const CommandTrial& process) {
  const bool torn = suspect_.erase(end.trial) > 0 && !process.reported();
  const bool unsaved = end.kind == Event::Kind::paused && !checkpoints_.saved(end.trial);
  if (torn || unsaved) end.kind = Event::Kind::lost;
  if (unsaved && setup_.pausing == tune::Pausing::restart) {
    setup_.pausing = tune::Pausing::never;
    setup_.note(
        "The command saves nothing in {checkpoint}, so trials cannot pause. The search will only "
        "stop them, and counts what starting again costs.");
  }
}

void CommandExecutor::weigh(Live& live) {
  if (setup_.pausing != tune::Pausing::free) return;
  live.memory = energy::tree_memory(live.process->root());
  largest_ = std::max(largest_, live.memory);
  const bool on_gpu = energy::holds_gpu(live.process->root());
  if (!on_gpu && live.memory <= memory_cap()) return;
  setup_.pausing = tune::Pausing::never;
  setup_.note(fmt::format(
      "A trial {}, so trials cannot wait frozen. The search will only stop them, and counts what "
      "starting again costs. With {{checkpoint}} and {{until}} they could pause.",
      on_gpu ? "holds the GPU" : "takes more memory than --memory-cap allows"));
}

uint64_t CommandExecutor::memory_cap() const {
  return setup_.memory_cap.value_or(default_memory_cap(largest_));
}

bool CommandExecutor::crowded() {
  size_t frozen = 0;
  uint64_t memory = 0;
  for (const auto& [trial, live] : live_) {
    if (!live.process->frozen()) continue;
    ++frozen;
    memory += live.memory;
  }
  if (setup_.pausing == tune::Pausing::never) return frozen > 0;
  return frozen > most_frozen || memory > memory_cap();
}

bool CommandExecutor::in_memory(tune::TrialId trial) const { return live_.contains(trial); }

Joules CommandExecutor::stop(tune::TrialId trial) {
  const auto node = live_.extract(trial);
  if (!node) return {};
  suspect_.insert(trial);
  CommandTrial& process = *node.mapped().process;
  return process.frozen() ? Joules{} : process.take_energy();
}

bool CommandExecutor::can_restart(tune::TrialId trial) const {
  // Which epoch a checkpoint holds is unknown, so only numbered reports can be placed after it.
  return checkpoints_.saved(trial) && setup_.rules.habits.numbered;
}

}  // namespace leanwatt::jobs

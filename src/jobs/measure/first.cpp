#include <sys/resource.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <random>

#include "energy/process_info.h"
#include "energy/resources.h"
#include "jobs/measure/meter.h"
#include "jobs/measure/records.h"
#include "ledger/ledger.h"

namespace leanwatt::jobs {
namespace {

constexpr Watts per_thread{2};
constexpr double world_average = 475;

Seconds tree_time(pid_t root) {
  auto tree = energy::descendants(root);
  tree.push_back(root);
  Seconds time;
  for (const pid_t pid : tree) {
    const auto status = energy::process_status(pid);
    if (status) time += status->reaped + energy::cpu_time(pid).value_or(Seconds{});
  }
  return time;
}

Bill priced(Seconds cpu, Seconds time) {
  Bill bill{.time = time, .grid = "world average"};
  bill.energy.cpu_time = cpu;
  bill.energy[energy::Component::cpu].estimated = per_thread * cpu;
  bill.carbon = Grams{bill.energy.total() / kilowatt_hour * world_average};
  return bill;
}

struct TreeTally : Tally {
  pid_t root = 0;
  Seconds time;
  Joules read() override { return per_thread * (time = std::max(time, tree_time(root))); }
};

}  // namespace

std::filesystem::path ledger_folder(const MeterSettings& settings) {
  const char* named = std::getenv("LEANWATT_DIR");
  return std::filesystem::absolute(settings.dir.value_or(named != nullptr ? named : ".leanwatt"));
}

std::vector<Json> recorded_rows(const MeterSettings& settings, std::string_view table,
                                const Json& match) {
  return ledger::Ledger(ledger_folder(settings)).rows(table, match);
}

Bill recorded_bill(const MeterSettings& settings, std::string_view run_id) {
  const auto rows = recorded_rows(settings, "runs", {{"id", run_id}});
  return rows.empty() ? Bill{}
                      : priced(Seconds{rows[0]["cpu_seconds"].get<double>()},
                               Seconds{rows[0]["seconds"].get<double>()});
}

Bill& Bill::operator+=(const Bill& other) {
  energy += other.energy;
  time += other.time;
  carbon += other.carbon;
  if (grid.empty()) grid = other.grid;
  return *this;
}

Json to_json(const Bill& bill) {
  return {{"energy_wh", bill.energy.total() / watt_hour},
          {"co2e_g", bill.carbon.value},
          {"seconds", bill.time.value},
          {"cpu_seconds", bill.energy.cpu_time.value},
          {"source", to_string(bill.energy.source())}};
}

std::string summary(const Bill& bill) {
  return to_string(bill.energy.total()) + " (estimated), " + to_string(bill.carbon) + ", " +
         to_string(bill.time);
}

std::string model_card_block(const Bill& bill, std::string_view training_type) {
  return "co2_eq_emissions:\n  emissions: " + std::to_string(bill.carbon.value) +
         "\n  source: leanwatt\n  training_type: " + std::string(training_type) + "\n";
}

struct Meter::State {
  std::string name;
  std::string kind;
  ledger::Ledger ledger;
  std::string id = std::to_string(std::random_device()());
  Seconds start = *energy::read_clock(CLOCK_MONOTONIC);
  Seconds cpu = tree_time(getpid());
  std::optional<Bill> final;
};

Meter::Meter(std::string name, std::string kind, const MeterSettings& settings)
    : state_(new State{std::move(name), std::move(kind), ledger::Ledger(ledger_folder(settings))}) {
}

Meter::~Meter() { stop(); }

const std::string& Meter::id() const { return state_->id; }

Bill Meter::read() {
  return state_->final.value_or(priced(tree_time(getpid()) - state_->cpu,
                                       *energy::read_clock(CLOCK_MONOTONIC) - state_->start));
}

Bill Meter::stop(RunState /*state*/) {
  const Bill bill = *(state_->final = read());
  record("runs", {{"id", id()},
                  {"name", state_->name},
                  {"kind", state_->kind},
                  {"state", "done"},
                  {"seconds", bill.time.value},
                  {"cpu_seconds", bill.energy.cpu_time.value}});
  return bill;
}

std::unique_ptr<Tally> Meter::follow(pid_t root) {
  auto tally = std::make_unique<TreeTally>();
  tally->root = root;
  return tally;
}

void Meter::record(std::string_view table, const Json& rows) { state_->ledger.put(table, rows); }

}  // namespace leanwatt::jobs

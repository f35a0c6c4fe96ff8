#include "jobs/tuning/remote/worker_bills.h"

#include <unistd.h>

#include <algorithm>

#include "energy/process_info.h"
#include "energy/resources.h"
#include "jobs/measure/session.h"
#include "ledger/owner.h"

namespace leanwatt::jobs {
namespace {

constexpr Seconds between_writes{2.5};

bool is_descendant(const std::string& process) {
  return ledger::is_alive(process).value_or(false) &&
         std::ranges::contains(energy::descendants(getpid()), process, ledger::process_identity);
}

}  // namespace

Joules WorkerBills::update(int worker, const Json& reply) {
  const auto [entry, is_new] = open_.try_emplace(worker);
  Run& run = entry->second.run = from_row(reply.at("run"));
  if (is_new) entry->second.is_descendant = is_descendant(run.process);
  run.parent = meter_.id();
  run.bill.hardware = reply.at("hardware");
  const Session::Lock session;
  // Its row is the driver's to close, and is marked as interrupted if the driver dies.
  run.process = session->scribe().owner();
  if (!entry->second.is_descendant) session->include(run);
  return run.bill.energy.total();
}

void WorkerBills::close(int worker, RunState state) {
  const auto node = open_.extract(worker);
  if (!node) return;
  node.mapped().run.state = state;
  rows_["runs"].push_back(to_row(node.mapped().run));
}

void WorkerBills::add_rows(const std::string& table, const Json& rows) {
  rows_[table].insert(rows_[table].end(), rows.begin(), rows.end());
}

void WorkerBills::write(bool now) {
  if (!now && energy::steady_now() - written_at_ < between_writes) return;
  written_at_ = energy::steady_now();
  for (const auto& [worker, account] : open_) rows_["runs"].push_back(to_row(account.run));
  for (const auto& [table, rows] : std::exchange(rows_, {})) meter_.record(table, rows);
}

}  // namespace leanwatt::jobs

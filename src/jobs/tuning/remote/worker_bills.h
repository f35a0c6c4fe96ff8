#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "jobs/measure/meter.h"

namespace leanwatt::jobs {

/// Puts what each worker has spent on the driver's bill, and keeps it in the driver's ledger as a
/// run within the driver's.
class WorkerBills {
 public:
  /// `meter` must outlive it.
  explicit WorkerBills(Meter& meter) : meter_(meter) {}

  /// Takes the `run` of a worker's reply, and gives its energy so far.
  Joules update(int worker, const Json& reply);
  /// What it last reported stays on the bill.
  void close(int worker, RunState state);
  void add_rows(const std::string& table, const Json& rows);
  /// Writes to the ledger, if that is due or `now`.
  void write(bool now);

 private:
  struct Account {
    Run run;
    /// It is below this process, as after ray.init() with no address, so the meter sees it anyway.
    bool is_descendant = false;
  };

  Meter& meter_;
  std::map<int, Account> open_;
  std::map<std::string, std::vector<Json>> rows_;
  Seconds written_at_;
};

}  // namespace leanwatt::jobs

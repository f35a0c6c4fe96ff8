#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "energy/grid.h"
#include "jobs/measure/bill.h"

namespace leanwatt::jobs {

/// `stopped` is a job that its budget ended.
enum class RunState { running, done, failed, interrupted, stopped };

std::string_view to_string(RunState state);

/// One row of the ledger's `runs`.
struct Run {
  std::string id;
  /// The run whose figures include this one's, or "".
  std::string parent;
  std::string name;
  std::string kind;
  RunState state = RunState::running;
  /// Since 1970.
  Seconds started;
  Bill bill;
  double gb_seconds = 0;
  energy::Timeline timeline;
  /// Grams of CO2e a kWh, as a mean over the run.
  double intensity = 0;
  double pue = 1;
  std::vector<std::string> command;
  std::optional<int> exit_status;
  std::string process;
  /// A key of the ledger's `hardware`.
  std::string hardware;

  /// Sets the intensity, and the bill's carbon, grid and country.
  void price(const energy::Grid& grid);
  void set_pue(double value);
};

/// As strftime, in the `local` time zone or in UTC.
std::string format_time(Seconds since_1970, const char* format, bool local);

Json to_row(const Run& run);
Run from_row(const Json& row);

/// What `runs` and `export` show of a run: its names, its bill and how that was priced.
Json to_json(const Run& run);

}  // namespace leanwatt::jobs

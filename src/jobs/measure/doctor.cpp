#include "jobs/measure/doctor.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "core/error.h"
#include "energy/machine.h"
#include "jobs/measure/records.h"
#include "jobs/measure/setup.h"
#include "ledger/scribe.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;
using energy::Finding;

std::vector<Finding> try_sensors() {
  energy::Machine machine(energy::system_root());
  const energy::Sensors& sensors = machine.sensors();
  std::vector<Finding> findings = sensors.findings;
  if (!sensors.cpu && !sensors.memory) return findings;
  constexpr Seconds probe{0.2};
  std::this_thread::sleep_for(std::chrono::duration<double>(probe.value));
  const energy::Window window = machine.read(probe, {}, energy::ProcessTree());
  const auto report = [&](Finding& finding, std::optional<Joules> energy) {
    if (!finding.works) return;
    finding.works = energy.has_value();
    finding.detail += energy ? fmt::format(": {:.3g} W now", (*energy / probe).value)
                             : " can be read, but does not count";
  };
  report(findings[0], window.cpu);
  report(findings[1], window.memory);
  return findings;
}

Finding check_model(const energy::Processor& cpu) {
  Finding finding{"CPU model", true,
                  fmt::format("{}{}: {:.3g} W a busy thread ({})", cpu.name,
                              cpu.virtual_machine ? ", in a virtual machine" : "",
                              cpu.per_thread().value, describe_power(cpu))};
  if (cpu.basis > energy::Processor::Basis::exact) {
    finding.remedy =
        "For a closer estimate, give the physical socket's --cpu-tdp and --cpu-threads.";
  }
  return finding;
}

Finding check_grid(const Setup& setup) {
  const Seconds now = energy::calendar_now();
  const energy::Grid::Rate rate = setup.grid.rate({}, now, now);
  Finding finding{
      "Grid", true,
      fmt::format("{:.0f} g CO2e/kWh ({}), PUE {}", rate.intensity, rate.source, setup.pue)};
  if (!setup.settings.country && !setup.settings.intensity) {
    finding.remedy = "For your own grid, give --country or --intensity.";
  }
  return finding;
}

Finding check_ledger(const Setup& setup) {
  const fs::path file = ledger::ledger_file(setup.folder());
  fs::path nearest = file;
  std::error_code unknown;
  while (!fs::exists(nearest, unknown) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  Finding finding{"Ledger", false, "", "Choose another folder with --dir or LEANWATT_DIR."};
  // With the slash, a file that stands where a folder should be is an error.
  if (access((nearest == file ? nearest : nearest / "").c_str(), W_OK) != 0) {
    finding.detail = fmt::format("{} cannot be written: {}", file.string(), std::strerror(errno));
    return finding;
  }
  try {
    const size_t count = latest_runs(setup.settings, 0).count;
    return {"Ledger", true,
            fmt::format("{}: {} run{}", file.string(), count, count == 1 ? "" : "s")};
  } catch (const Error& error) {
    finding.detail = error.what();
    return finding;
  }
}

}  // namespace

Diagnosis diagnose(const MeterSettings& settings) {
  const Setup setup(complete(settings));
  std::error_code unknown;
  const char* presence = fs::exists(config_file(), unknown) ? "" : " (there is none)";
  return {try_sensors(),
          {check_model(setup.model->processor),
           check_grid(setup),
           {"Config file", true, config_file().string() + presence},
           check_ledger(setup)}};
}

}  // namespace leanwatt::jobs

#include "jobs/measure/hardware.h"

#include <fmt/ranges.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/digest.h"
#include "core/json_dump.h"
#include "energy/resources.h"

namespace leanwatt::jobs {

Hardware::Hardware(const energy::Model& model, const energy::Sensors& sensors)
    : cpu(model.processor.name) {
  std::map<std::string, int> counts;
  for (const auto& gpu : sensors.gpus) ++counts[gpu->name];
  for (const auto& [name, count] : counts) {
    gpus += fmt::format("{}{} x {}", gpus.empty() ? "" : ", ", count, name);
  }
  std::vector<std::string> working;
  for (const energy::Finding& finding : sensors.findings) {
    if (finding.works) working.push_back(finding.sensor + ": " + finding.detail);
  }
  utsname system{};
  uname(&system);
  const Json facts{
      {"cpu", cpu},
      {"cpu_count", energy::allowed_cpus().size()},
      {"cpu_power", describe_power(model.processor)},
      {"virtual_machine", model.processor.virtual_machine},
      {"gpus", gpus},
      {"gpu_count", sensors.gpus.size()},
      {"memory_gb", static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 1e9},
      {"sensors", working},
      {"os", fmt::format("{}-{}-{}", +system.sysname, +system.release, +system.machine)},
      {"leanwatt", LEANWATT_VERSION}};
  description = dump(facts);
  id = format_id(std::hash<std::string>{}(description));
}

std::string hardware_text(const std::string& cpu, const std::string& gpus) {
  return gpus.empty() ? cpu : cpu + ", " + gpus;
}

}  // namespace leanwatt::jobs

#include "jobs/tuning/remote/node_settings.h"

#include <fmt/std.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.h"
#include "jobs/tuning/remote/outbox.h"

namespace leanwatt::jobs {
namespace {

void set_variable(std::string_view setting, const std::string& value) {
  std::string name = fmt::format("leanwatt_{}", setting);
  std::ranges::transform(name, name.begin(), toupper);
  setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace

Json pack_settings(const MeterSettings& settings) {
  const MeterSettings all = complete(settings);
  Json packed = Json::object();
  for_each_setting([&](Setting setting, auto field) {
    if (all.*field) packed[setting.name] = fmt::to_string(*(all.*field));
  });
  if (all.intensity && !parse_number(*all.intensity)) packed["hours"] = read_bytes(*all.intensity);
  return packed;
}

void adopt_settings(const Json& packed, const std::filesystem::path& scratch) {
  set_variable("dir", scratch / "ledger");
  const MeterSettings own = complete({});
  Json offered = packed;
  if (own.country || own.intensity) {
    offered.erase("country");
    offered.erase("intensity");
  } else if (offered.contains("hours")) {
    const auto file = scratch / offered["intensity"].get<std::filesystem::path>().filename();
    append_bytes(file, offered["hours"]);
    offered["intensity"] = file;
  }
  for_each_setting([&](Setting setting, auto field) {
    if (own.*field || !offered.contains(setting.name)) return;
    set_variable(setting.name, offered[setting.name]);
  });
}

}  // namespace leanwatt::jobs

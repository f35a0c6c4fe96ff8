#include "cli/light/run_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace leanwatt::cli {

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text;
}

std::string run_table(std::span<const jobs::Run> runs) {
  static constexpr std::string_view line =
      "{:16}  {:16}  {:7}  {:11}  {:>8}  {:>9}  {:9}  {:>13}  {}\n";
  std::string table = fmt::format(line, "id", "started", "kind", "state", "time", "energy",
                                  "source", "carbon", "name");
  std::map<std::string, size_t> depths;
  for (const jobs::Run& run : runs) {
    const size_t depth = depths.contains(run.parent) ? depths[run.parent] + 1 : 0;
    depths[run.id] = depth;
    table +=
        fmt::format(line, run.id, jobs::format_time(run.started, "%F %R", true), run.kind,
                    to_string(run.state), to_string(run.bill.time),
                    to_string(run.bill.energy.total()), to_string(run.bill.energy.source()),
                    to_string(run.bill.carbon), std::string(2 * depth, ' ') + printable(run.name));
  }
  return table;
}

}  // namespace leanwatt::cli

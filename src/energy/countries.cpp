#include "energy/countries.h"

#include <fmt/ranges.h>

#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::energy {
namespace {

constexpr std::string_view table =
#include "energy/countries.inc"
    ;

/// In lower case, Latin-1's letters included, and without "the", spaces or punctuation.
std::string plain(std::string_view name) {
  std::string text = lower(trim(name));
  if (text.starts_with("the ")) text.erase(0, 4);
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at - 1] == '\xc3') text[at] = static_cast<char>(text[at] | 0x20);
  }
  std::erase_if(text, [](char c) { return std::string_view(" .,'-_").contains(c); });
  return text;
}

}  // namespace

Country find_country(std::string_view name) {
  enum Column { alpha2, alpha3, english, intensity, year };
  const std::string wanted = plain(name);
  std::vector<std::string_view> similar;
  for (const std::string_view line : split(table, '\n')) {
    const auto cells = split(line, '|');
    for (size_t column = 0; column < cells.size(); ++column) {
      if (column == intensity || column == year || plain(cells[column]) != wanted) continue;
      return {std::string(cells[alpha3]), std::string(cells[english]),
              *parse_number(cells[intensity]), std::string(cells[year])};
    }
    const std::string known = plain(cells[english]);
    if (wanted.size() >= 4 && (known.contains(wanted) || known.starts_with(wanted.substr(0, 4)))) {
      similar.push_back(cells[english]);
    }
  }
  throw UsageError(
      "there is no figure for the country '{}'. {}Give an ISO code such as DE or DEU, an English "
      "name, or the grid's own --intensity in g/kWh.",
      name, similar.empty() ? "" : fmt::format("Did you mean {}? ", fmt::join(similar, " or ")));
}

}  // namespace leanwatt::energy

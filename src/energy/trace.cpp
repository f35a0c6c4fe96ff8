#include "energy/trace.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace leanwatt::energy {

void Trace::append(const Stretch& stretch) {
  if (stretches_.empty() || stretches_.back().length >= shortest_) stretches_.emplace_back();
  Stretch& last = stretches_.back();
  last.length += stretch.length;
  for (size_t part = 0; part < last.used.size(); ++part) last.used[part] += stretch.used[part];
}

void Trace::add(Seconds length, const Energy& energy) {
  if (length <= Seconds{} && energy.total() <= Joules{}) return;
  Stretch stretch{.length = length};
  std::ranges::transform(energy.parts, stretch.used.begin(), &Part::total);
  append(stretch);
  while (stretches_.size() > most_stretches) {
    shortest_ += shortest_;
    for (const Stretch& fine : std::exchange(stretches_, {})) append(fine);
  }
}

std::string Trace::json() const {
  if (stretches_.size() < 2) return "";
  const auto lengths =
      stretches_ | std::views::transform([](const Stretch& one) { return one.length.value; });
  std::string text = fmt::format(R"({{"seconds":[{:.4g}])", fmt::join(lengths, ","));
  for (const Component component : components) {
    const auto joules = stretches_ | std::views::transform([&](const Stretch& one) {
                          return one.used[static_cast<size_t>(component)].value;
                        });
    if (std::ranges::max(joules) <= 0) continue;
    text += fmt::format(R"(,"{}":[{:.4g}])", to_string(component), fmt::join(joules, ","));
  }
  return text + '}';
}

}  // namespace leanwatt::energy

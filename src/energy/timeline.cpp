#include "energy/timeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leanwatt::energy {
namespace {

constexpr Seconds hour{3600};
constexpr Seconds day = hour * 24;
/// A clock that jumps further than this was wrong, as on a board that boots in 1970.
constexpr Seconds longest = day * 1000;

}  // namespace

void Timeline::add(Seconds from, Seconds to, Joules energy) {
  if (joules.empty() || to - start > longest) {
    joules.clear();
    start = step * std::floor(from / step);
  }
  if (to - start > day && step < hour) {
    const Timeline fine = std::exchange(*this, {.step = hour});
    for (size_t bin = 0; bin < fine.joules.size(); ++bin) {
      const Seconds time = fine.start + fine.step * static_cast<double>(bin);
      add(time, time, Joules{fine.joules[bin]});
    }
    return add(from, to, energy);
  }
  const double first = std::max((from - start) / step, 0.0);
  const double last = std::max((to - start) / step, first);
  joules.resize(std::max(joules.size(), static_cast<size_t>(last) + 1));
  for (auto bin = static_cast<size_t>(first); bin <= static_cast<size_t>(last); ++bin) {
    const auto edge = static_cast<double>(bin);
    const double overlap = std::min(last, edge + 1) - std::max(first, edge);
    joules[bin] += energy.value * (last > first ? overlap / (last - first) : 1);
  }
}

}  // namespace leanwatt::energy

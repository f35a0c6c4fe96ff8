#include "energy/energy.h"

namespace leanwatt::energy {

std::string_view to_string(Component component) {
  constexpr std::array names = {"cpu", "memory", "gpu", "tpu"};
  return names[static_cast<size_t>(component)];
}

std::string_view to_string(Source source) {
  constexpr std::array names = {"measured", "estimated", "mixed"};
  return names[static_cast<size_t>(source)];
}

Source Part::source() const {
  if (measured.value <= 0) return Source::estimated;
  return estimated.value <= 0 ? Source::measured : Source::mixed;
}

Part& Part::operator+=(const Part& other) {
  measured += other.measured;
  estimated += other.estimated;
  low += other.low;
  high += other.high;
  return *this;
}

Part Part::operator*(double factor) const {
  return {measured * factor, estimated * factor, low * factor, high * factor};
}

Part Energy::sum() const {
  Part all;
  for (const Part& part : parts) all += part;
  return all;
}

Joules Energy::total() const { return sum().total(); }

Source Energy::source() const { return sum().source(); }

Energy& Energy::operator+=(const Energy& other) {
  for (const Component component : components) (*this)[component] += other[component];
  cpu_time += other.cpu_time;
  return *this;
}

Energy Energy::operator*(double factor) const {
  Energy scaled{.cpu_time = cpu_time * factor};
  for (const Component component : components) scaled[component] = (*this)[component] * factor;
  return scaled;
}

}  // namespace leanwatt::energy

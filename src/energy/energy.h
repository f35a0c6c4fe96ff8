#pragma once

#include <array>
#include <string_view>

#include "core/units.h"

namespace leanwatt::energy {

enum class Component { cpu, memory, gpu, tpu };
enum class Source { measured, estimated, mixed };

inline constexpr std::array components = {Component::cpu, Component::memory, Component::gpu,
                                          Component::tpu};

std::string_view to_string(Component component);
std::string_view to_string(Source source);

/// One component's energy, by where the figure came from.
struct Part {
  Joules measured;
  Joules estimated;
  /// The plausible range of `estimated`.
  Joules low;
  Joules high;

  [[nodiscard]] Joules total() const { return measured + estimated; }
  /// Nothing at all counts as estimated: no sensor vouches for it.
  [[nodiscard]] Source source() const;
  Part& operator+=(const Part& other);
  [[nodiscard]] Part operator*(double factor) const;
};

/// What some work used, before PUE.
struct Energy {
  /// Indexed by Component.
  std::array<Part, 4> parts;
  Seconds cpu_time;

  [[nodiscard]] Part& operator[](Component which) { return parts[static_cast<size_t>(which)]; }
  [[nodiscard]] const Part& operator[](Component which) const {
    return parts[static_cast<size_t>(which)];
  }

  /// All components together.
  [[nodiscard]] Part sum() const;
  [[nodiscard]] Joules total() const;
  [[nodiscard]] Source source() const;
  Energy& operator+=(const Energy& other);
  [[nodiscard]] Energy operator*(double factor) const;
};

}  // namespace leanwatt::energy

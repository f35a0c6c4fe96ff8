#pragma once

#include <array>
#include <string_view>

#include "core/units.h"

namespace leanwatt::energy {

enum class Component { cpu, memory, gpu, tpu };
enum class Source { measured, estimated, mixed };

std::string_view to_string(Source source);

/// One component's energy, by where the figure came from.
struct Part {
  Joules measured;
  Joules estimated;
  /// The plausible range of `estimated`.
  Joules low;
  Joules high;
};

/// What some work used, before PUE.
struct Energy {
  /// Indexed by Component.
  std::array<Part, 4> parts;
  Seconds cpu_time;

  [[nodiscard]] Joules total() const;
  [[nodiscard]] Source source() const;
  Energy& operator+=(const Energy& other);
};

}  // namespace leanwatt::energy

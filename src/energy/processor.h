#pragma once

#include <optional>
#include <string>

#include "core/units.h"

namespace leanwatt::energy {

/// One physical socket, whatever part of it a VM or a container may see.
struct Processor {
  /// Where the figures come from, the best first. It is that of the less certain of the two.
  enum class Basis { setting, exact, generation, unknown };

  std::string name;
  Watts tdp;
  int threads = 1;
  Basis basis = Basis::unknown;
  /// The generation's name, where the figures are those of a typical member.
  std::string generation;
  bool virtual_machine = false;

  [[nodiscard]] Watts per_thread() const { return tdp / threads; }
};

/// The processor that `root`/proc/cpuinfo describes. `tdp` and `threads` are the user's settings.
Processor identify_processor(const std::string& root, std::optional<Watts> tdp,
                             std::optional<int> threads);

/// For people: "280 W over 128 threads, typical of AMD Milan".
std::string describe_power(const Processor& processor);

}  // namespace leanwatt::energy

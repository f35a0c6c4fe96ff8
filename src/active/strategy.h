#pragma once

#include <span>
#include <string_view>

namespace leanwatt::active {

/// How a batch is chosen. `diverse` takes texts that break ties, are unlike each other and come
/// from all classes, and looks for classes that have no label yet.
enum class Strategy { diverse, breaking_ties, entropy, least_confidence, random };

/// Takes "breaking-ties", "breaking_ties" and so on, in any letter case. Throws UsageError.
Strategy parse_strategy(std::string_view name);
std::string_view to_string(Strategy strategy);

/// From one text's class probabilities. Higher is more worth a label, and 0 is certain.
float uncertainty(Strategy strategy, std::span<const float> probabilities);

}  // namespace leanwatt::active

#pragma once

#include <span>
#include <string>

namespace leanwatt::active {

/// False if more than a tenth of a sample of the texts shows signs of another language.
bool is_english(std::span<const std::string> texts);

}  // namespace leanwatt::active

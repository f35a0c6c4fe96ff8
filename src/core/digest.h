#pragma once

#include <cstdint>
#include <string_view>

namespace leanwatt {

/// CRC-64/XZ. Ledgers hold labels and simulations under it, so it must never change.
uint64_t digest(std::string_view bytes);

}  // namespace leanwatt

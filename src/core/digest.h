#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace leanwatt {

/// CRC-64/XZ. Ledgers hold labels and simulations under it, so it must never change.
uint64_t digest(std::string_view bytes);

/// Sixteen hexadecimal digits, as in names and in the ledger.
std::string format_id(uint64_t id);

}  // namespace leanwatt

#include "core/digest.h"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace leanwatt {

uint64_t digest(std::string_view bytes) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, UINT64_MAX, UINT64_MAX, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string format_id(uint64_t id) { return fmt::format("{:016x}", id); }

}  // namespace leanwatt

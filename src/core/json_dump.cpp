#include "core/json_dump.h"

#include <nlohmann/json.hpp>

namespace leanwatt {

std::string dump(const Json& value, JsonStyle style) {
  return value.dump(style.indent, ' ', style.ascii, Json::error_handler_t::replace);
}

}  // namespace leanwatt

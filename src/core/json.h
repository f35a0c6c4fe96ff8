#pragma once

#include <nlohmann/json_fwd.hpp>

namespace leanwatt {

/// JSON whose objects keep their keys in order. Include <nlohmann/json.hpp> to use one.
using Json = nlohmann::ordered_json;

}  // namespace leanwatt

#pragma once

#include "data/row.h"

namespace leanwatt::data {

/// Appends `cell` as a JSON value.
void append_json(std::string& out, const Cell& cell);

}  // namespace leanwatt::data

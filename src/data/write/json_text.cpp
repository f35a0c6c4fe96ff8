#include "data/write/json_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json.h"

namespace leanwatt::data {

void append_json(std::string& out, const Cell& cell) {
  const auto needs_escape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  if (cell.kind == Kind::null) {
    out += "null";
  } else if (cell.kind != Kind::text && cell.kind != Kind::date) {
    out += cell.text;
  } else if (std::ranges::any_of(cell.text, needs_escape)) {
    out += Json(cell.text).dump();
  } else {
    ((out += '"') += cell.text) += '"';
  }
}

}  // namespace leanwatt::data

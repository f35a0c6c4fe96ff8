#include "report/page.h"

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/json_dump.h"
#include "report/assets.h"

namespace leanwatt::report {
namespace {

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string result;
  result.reserve(text.size());
  for (const char c : text) {
    if (c == from) result += to;
    if (c != from) result += c;
  }
  return result;
}

/// For the content of an element, not of an attribute.
std::string as_text(const Json& text) {
  return replaced(replaced(text.get<std::string>(), '&', "&amp;"), '<', "&lt;");
}

}  // namespace

void write_page(const Json& report, const std::filesystem::path& file) {
  const std::map<std::string_view, std::string> fields{
      {"title", as_text(report.at("title"))},
      {"answer", as_text(report.at("answer"))},
      {"methods", as_text(report.at("methods"))},
      // Only a < can end a script element, and in JSON it occurs only within strings.
      {"data", replaced(dump(report), '<', "\\u003c")},
      {"style", leanwatt_report_style},
      {"script", leanwatt_report_script},
      {"plotly", leanwatt_report_plotly}};
  std::vector<std::string_view> pieces;
  std::string_view rest = leanwatt_report_page;
  for (size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const size_t close = rest.find("}}", open);
    pieces.push_back(rest.substr(0, open));
    pieces.push_back(fields.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  pieces.push_back(rest);
  write_file(file, pieces);
}

bool holds_other_work(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file) || std::filesystem::is_empty(file)) return false;
  std::string start(256, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return !start.contains(R"(<meta name="generator" content="leanwatt">)");
}

}  // namespace leanwatt::report

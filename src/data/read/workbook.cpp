#include "data/read/workbook.h"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::data {
namespace {

struct Relation {
  /// The last word of its type: "worksheet".
  std::string type;
  std::string part;
};

/// What `part` refers to, by id. An empty part stands for the package itself.
std::map<std::string, Relation> relations_of(const Archive& archive,
                                             const std::filesystem::path& part) {
  std::map<std::string, Relation> relations;
  const auto folder = part.parent_path();
  const std::string list = folder / "_rels" / (part.filename().string() + ".rels");
  if (!archive.has(list)) return relations;
  XmlPart(archive, list,
          {.start =
               [&](const Element& element) {
                 if (element.name != "Relationship") return;
                 const std::string_view type = element["Type"];
                 relations[std::string(element["Id"])] = {
                     std::string(type.substr(type.rfind('/') + 1)),
                     (folder / element["Target"]).lexically_normal().relative_path()};
               }})
      .finish();
  return relations;
}

bool is_date_format(int id, std::string_view code) {
  if (code.empty()) {  // built in; 46 is a duration
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 ||
           (id >= 50 && id <= 58);
  }
  for (size_t i = 0; i < code.size(); ++i) {
    if (code.substr(i).starts_with("[h")) return false;
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (std::string_view("dmyhs").contains(code[i])) {
      return true;
    }
  }
  return false;
}

std::vector<bool> read_date_styles(const Archive& archive, const std::string& part) {
  std::vector<bool> styles;
  std::map<int, std::string> codes;
  bool in_cell_styles = false;
  const auto start = [&](const Element& element) {
    const int id = static_cast<int>(parse_number(element["numFmtId"]).value_or(0));
    if (element.name == "numFmt") codes.emplace(id, lower(element["formatCode"]));
    if (element.name == "cellXfs") in_cell_styles = true;
    if (element.name == "xf" && in_cell_styles) styles.push_back(is_date_format(id, codes[id]));
  };
  const auto end = [&](std::string_view name) { in_cell_styles &= name != "cellXfs"; };
  XmlPart(archive, part, {start, end}).finish();
  return styles;
}

std::deque<std::string> read_strings(const Archive& archive, const std::string& part) {
  if (archive.size_of(part) > Workbook::max_strings_bytes) {
    throw UsageError("{} holds more than {} GiB of text, the most for xlsx. Save it as CSV.",
                     archive.name, Workbook::max_strings_bytes >> 30U);
  }
  std::deque<std::string> strings;
  RichText text(archive);
  const auto end = [&](std::string_view name) {
    text.end(name);
    if (name != "si") return;
    if (strings.size() == Workbook::max_strings) {
      throw UsageError(
          "{} holds more than {} million different texts, the most for xlsx. Save it as CSV.",
          archive.name, Workbook::max_strings / 1'000'000);
    }
    strings.push_back(text.take());
  };
  XmlPart(archive, part,
          {[&](const Element& element) { text.start(element.name); }, end,
           [&](std::string_view piece) { text.add(piece); }})
      .finish();
  return strings;
}

}  // namespace

Workbook::Workbook(const std::filesystem::path& file) : archive(file) {
  std::string main;
  for (const auto& [id, relation] : relations_of(archive, {})) {
    if (relation.type == "officeDocument" && relation.part.ends_with(".xml")) main = relation.part;
  }
  auto relations = relations_of(archive, main);
  // The limit on what an archive unpacks to counts each part once, so none is read twice.
  std::set<std::string> seen;
  const auto is_new = [&](const Relation& relation) {
    return seen.insert(lower(relation.part)).second;
  };
  const auto start = [&](const Element& element) {
    if (element.name == "workbookPr") {
      counts_from_1904 |= element["date1904"] == "1" || element["date1904"] == "true";
    }
    if (element.name != "sheet") return;
    const Relation& relation = relations[std::string(element["id"])];
    if (relation.type != "worksheet" || !is_new(relation)) return;
    sheets.push_back(
        {std::string(element["name"]), relation.part, lower(element["state"]).ends_with("hidden")});
  };
  if (!main.empty()) XmlPart(archive, main, {start}).finish();
  if (sheets.empty()) {
    throw UsageError(
        "{} is a zip file, but no xlsx workbook. Unpack it, or save it as xlsx or CSV.",
        archive.name);
  }
  for (const auto& [id, relation] : relations) {
    if (!archive.has(relation.part) || !is_new(relation)) continue;
    if (relation.type == "sharedStrings") strings = read_strings(archive, relation.part);
    if (relation.type == "styles") date_styles = read_date_styles(archive, relation.part);
  }
}

void RichText::start(std::string_view element) {
  in_guide_ |= element == "rPh";
  in_text_ = !in_guide_ && (element == "t" || element == "v");
}

void RichText::end(std::string_view element) {
  in_guide_ &= element != "rPh";
  in_text_ = false;
}

void RichText::add(std::string_view text) {
  if (in_text_) text_ += text;
  if (text_.size() > max_row_bytes) {
    throw UsageError("{}: a row may hold {} MiB at most. Shorten or split it.", archive_->name,
                     max_row_bytes >> 20U);
  }
}

std::string RichText::take() {
  std::string text = std::exchange(text_, {});
  constexpr size_t escape_size = 7;
  std::string decoded;
  size_t done = 0;
  for (size_t at = text.find("_x"); at != text.npos; at = text.find("_x", std::max(at + 1, done))) {
    if (at + escape_size > text.size() || text[at + 6] != '_') continue;
    uint16_t code = 0;
    if (std::from_chars(&text[at + 2], &text[at + 6], code, 16).ptr != &text[at + 6] ||
        !utf8proc_codepoint_valid(code)) {
      continue;
    }
    std::array<char, 4> bytes{};
    const auto size = utf8proc_encode_char(code, reinterpret_cast<uint8_t*>(bytes.data()));
    decoded.append(text, done, at - done).append(bytes.data(), size);
    done = at + escape_size;
  }
  if (done == 0) return text;
  return decoded.append(text, done);
}

}  // namespace leanwatt::data

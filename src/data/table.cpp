#include "data/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "data/read/formats.h"
#include "data/read/text_file.h"

namespace leanwatt::data {
namespace {

using namespace std::string_view_literals;

void check_choice(std::string_view flag, const std::optional<std::string>& value,
                  std::initializer_list<std::string_view> choices) {
  if (value && !std::ranges::contains(choices, *value)) {
    throw UsageError("{} {}: it must be one of {}.", flag, *value, fmt::join(choices, ", "));
  }
}

void check_options(const TableOptions& options) {
  check_choice("--header", options.header, {"yes", "no"});
  check_choice("--ragged", options.ragged, {"pad", "join"});
  if (options.skip < 0 && options.skip) {
    throw UsageError("--skip {}: a number of lines cannot be negative.", *options.skip);
  }
}

std::string first_bytes(const std::filesystem::path& file) {
  const std::string name = file.string();
  if (!std::filesystem::exists(file)) throw UsageError("{} does not exist.", name);
  if (!std::filesystem::is_regular_file(file)) {
    throw UsageError("{} is not a plain file. A table is read twice, so save it as a file first.",
                     name);
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw UsageError("{} cannot be read. Check its permissions.", name);
  std::string bytes(8, '\0');
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

void refuse_other_formats(const std::filesystem::path& file, std::string_view start) {
  constexpr auto packed = "compressed, but not with gzip. Unpack it first"sv;
  constexpr auto image = "an image, not a table. Give the folder that holds the images"sv;
  constexpr auto others = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\xD0\xCF\x11\xE0", "an old or password-protected Excel file. Save it as a plain xlsx"},
      {"BZh91AY", packed},
      {"\xFD\x37zXZ", packed},
      {"\x28\xB5\x2F\xFD", packed},
      {"\x89PNG", image},
      {"\xFF\xD8\xFF", image},
      {"%PDF-", "a PDF, not a table. Save the table as CSV or xlsx"},
      {"ARROW1", "an Arrow file. Save it as Parquet"},
      {"<?xml", "XML, not a table. Save the table as CSV or xlsx"},
      {"<!DOCTYP", "a web page, not a table. Download the file itself, or save it as CSV"},
  });
  for (const auto& [magic, what] : others) {
    if (start.starts_with(magic)) throw UsageError("{} is {}.", file.string(), what);
  }
}

bool is_json(const std::filesystem::path& file, const TableOptions& options) {
  if (options.separator) return false;
  const std::string extension = format_extension(file);
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") return true;
  TextFile text(file, options.encoding);
  std::string_view start = trim(text.next_chunk());
  if (start.starts_with('[')) start = trim(start.substr(1));
  return start.starts_with('{') && trim(start.substr(1)).starts_with('"');
}

}  // namespace

std::string format_extension(const std::filesystem::path& file) {
  const std::string last = lower(file.extension().string());
  return last == ".gz" ? lower(file.stem().extension().string()) : last;
}

Table open_table(const std::filesystem::path& file, const TableOptions& options) {
  check_options(options);
  const std::string start = first_bytes(file);
  refuse_other_formats(file, start);
  const bool is_workbook = start.starts_with("PK\3\4");
  if (options.sheet && !is_workbook) {
    throw UsageError("--sheet {}: {} is not a workbook, so leave --sheet out.", *options.sheet,
                     file.string());
  }
  Table table = is_workbook                     ? open_xlsx(file, options)
                : start.starts_with("PAR1\x15") ? open_parquet(file)
                : is_json(file, options)        ? open_json(file, options)
                                                : open_delimited(file, options);
  if (table.columns.empty()) throw UsageError("{} is empty.", file.string());
  table.is_from_excel = is_workbook || options.encoding || start.starts_with("\ufeff") ||
                        start.starts_with("\xFF\xFE");
  return table;
}

}  // namespace leanwatt::data

#include "energy/intensity_file.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ctime>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "energy/kernel_files.h"

namespace leanwatt::energy {
namespace {

constexpr size_t most_bytes = 200'000'000;
constexpr size_t lines_before_header = 50;

using Cells = std::vector<std::string_view>;

/// Without their quotes and outer spaces. Cells that hold quotes themselves are not needed.
Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  bool quoted = false;
  size_t start = 0;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    std::string_view cell = trim(line.substr(start, at - start));
    if (cell.size() > 1 && cell.starts_with('"')) cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    start = at + 1;
  }
  return cells;
}

/// Makes each row one line. False if a quoted cell never ends.
bool join_quoted_lines(std::string& text) {
  bool quoted = false;
  char before = '\n';
  for (char& c : text) {
    if (c == '"') quoted = !quoted && std::string_view("\n,;\t|\"").contains(before);
    before = c;
    if (quoted && c == '\n') c = ' ';
  }
  return !quoted;
}

struct Header {
  char separator = ',';
  size_t time = 0;
  size_t intensity = 0;
  bool direct = false;
};

std::optional<Header> read_header(std::string_view line) {
  const std::string text = lower(line);
  for (const char separator : {',', ';', '\t', '|'}) {
    const Cells names = cells_of(text, separator);
    const auto column = [&](auto accepts) -> size_t {
      return std::ranges::find_if(names, accepts) - names.begin();
    };
    size_t time = column([](auto name) { return name.contains("time"); });
    if (time == names.size()) time = column([](auto name) { return name.contains("date"); });
    const size_t any = column([](auto name) { return name.contains("intensity"); });
    const size_t whole =
        column([](auto name) { return name.contains("intensity") && !name.contains("direct"); });
    if (std::max(time, any) == names.size() || time == any) continue;
    return Header{separator, time, whole < names.size() ? whole : any, whole == names.size()};
  }
  return std::nullopt;
}

/// Year first, as in ISO 8601: "2024-01-31 13:00:00", "2024-01-31T13:00:00.000Z", "...+01:00".
std::optional<Seconds> parse_time(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, '/', '-');
  if (text.find('-') != 4) return std::nullopt;
  std::ranges::replace(text.begin(), text.begin() + std::min<size_t>(text.size(), 11), 'T', ' ');
  std::tm parts{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%d", &parts);
  if (rest != nullptr && *rest != '\0') rest = strptime(rest, " %H:%M", &parts);
  if (rest != nullptr && *rest == ':') rest = strptime(rest, ":%S", &parts);
  if (rest == nullptr) return std::nullopt;
  if (*rest == '.') rest += std::strspn(rest, ".0123456789");
  if (trim(rest) != "UTC" && *rest != '\0') {
    rest = strptime(rest, " %z", &parts);
    if (rest == nullptr || *rest != '\0') return std::nullopt;
  }
  const long offset = parts.tm_gmtoff;
  return Seconds{static_cast<double>(timegm(&parts) - offset)};
}

/// Empty for a row with no figure.
std::optional<IntensitySeries::Point> read_point(std::string_view line, const Header& header) {
  Cells cells = cells_of(line, header.separator);
  cells.resize(std::max({cells.size(), header.time + 1, header.intensity + 1}));
  std::string figure = lower(cells[header.intensity]);
  for (const char* missing : {"", "-", "na", "n/a", "nan", "null", "none"}) {
    if (figure == missing) return std::nullopt;
  }
  if (header.separator != ',') std::ranges::replace(figure, ',', '.');
  const double intensity = parse_number(figure).value_or(-1);
  if (intensity < 0 || !std::isfinite(intensity)) {
    throw UsageError("'{}' is not an intensity. Give grams a kWh, such as 380.5.",
                     cells[header.intensity]);
  }
  const auto start = parse_time(cells[header.time]);
  if (!start) {
    throw UsageError("'{}' is not a time. Give the year first, as in 2024-01-31 13:00:00.",
                     cells[header.time]);
  }
  return IntensitySeries::Point{*start, intensity};
}

void put_in_order(IntensitySeries& series, const std::string& path) {
  auto& points = series.points;
  std::ranges::stable_sort(points, {}, &IntensitySeries::Point::start);
  std::optional<Seconds> step;
  for (size_t at = 1; at < points.size(); ++at) {
    const Seconds gap = points[at].start - points[at - 1].start;
    if (gap > Seconds{}) {
      step = std::min(step.value_or(gap), gap);
    } else if (points[at].intensity != points[at - 1].intensity) {
      throw UsageError("{} has two intensities for one time, {} and {}. Keep the rows of one zone.",
                       path, points[at - 1].intensity, points[at].intensity);
    }
  }
  series.step = step.value_or(Seconds{3600});
}

}  // namespace

IntensitySeries read_intensity_file(const std::string& path) {
  std::optional<std::string> text = read_text(path, most_bytes);
  if (!text) {
    throw UsageError("the intensity '{}' is neither a number of g/kWh nor a file to read: {}.",
                     path, std::strerror(errno));
  }
  if (text->size() >= most_bytes) throw UsageError("{} is over 200 MB. Keep fewer rows.", path);
  if (text->contains('\0')) throw UsageError("{} is not UTF-8 text. Save it as CSV UTF-8.", path);
  if (text->starts_with("\ufeff")) text->erase(0, 3);
  if (!text->contains('\n')) std::ranges::replace(*text, '\r', '\n');
  if (!join_quoted_lines(*text)) throw UsageError("{} has a quote that is never closed.", path);
  IntensitySeries series;
  std::optional<Header> header;
  size_t number = 0;
  for (const std::string_view line : split(*text, '\n')) {
    ++number;
    // The last of the lines that read as a header is it: a title may name the same things.
    if (series.points.empty() && number <= lines_before_header) {
      if (const auto found = read_header(line)) {
        header = found;
        continue;
      }
    }
    if (!header || line.starts_with('#')) continue;
    try {
      if (const auto point = read_point(line, *header)) series.points.push_back(*point);
    } catch (const UsageError& error) {
      if (!read_header(line)) throw UsageError("{}, line {}: {}", path, number, error.what());
    }
  }
  if (!header) {
    throw UsageError(
        "{} has no header with a time and an intensity, such as Electricity Maps' 'Datetime (UTC)' "
        "and 'Carbon intensity gCO2eq/kWh (Life cycle)'.",
        path);
  }
  if (series.points.empty()) throw UsageError("{} has no row with an intensity.", path);
  series.direct = header->direct;
  put_in_order(series, path);
  return series;
}

}  // namespace leanwatt::energy

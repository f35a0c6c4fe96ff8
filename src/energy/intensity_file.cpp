#include "energy/intensity_file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <ctime>
#include <optional>

#include "core/csv.h"
#include "core/error.h"
#include "core/text.h"

namespace leanwatt::energy {
namespace {

constexpr size_t most_megabytes = 200;
constexpr size_t lines_before_header = 50;

struct Header {
  /// Of the rows below it.
  CsvReader body;
  char separator = ',';
  size_t line = 0;
  size_t time = 0;
  size_t intensity = 0;
  bool direct = false;
};

std::optional<Header> read_header(const CsvRow& row, const CsvReader& body, char separator) {
  const size_t none = row.cells.size();
  const auto column = [&](auto accepts) -> size_t {
    return std::ranges::find_if(row.cells, accepts, lower) - row.cells.begin();
  };
  size_t time = column([](const auto& name) { return name.contains("time"); });
  if (time == none) time = column([](const auto& name) { return name.contains("date"); });
  const size_t any = column([](const auto& name) { return name.contains("intensity"); });
  const size_t whole = column(
      [](const auto& name) { return name.contains("intensity") && !name.contains("direct"); });
  if (std::max(time, any) == none || time == any) return std::nullopt;
  return Header{body, separator, row.line, time, whole < none ? whole : any, whole == none};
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

/// The last row above the first time that reads as a header: a title may name the same things.
std::optional<Header> find_header(const std::string& path, std::string_view text) {
  std::optional<Header> last;
  for (const char separator : csv_separators) {
    CsvReader reader(path, text, separator);
    for (auto row = reader.next(); row && row->line <= lines_before_header; row = reader.next()) {
      if (last && last->time < row->cells.size() && parse_time(row->cells[last->time])) break;
      const auto found = read_header(*row, reader, separator);
      if (found && (!last || found->line > last->line)) last = found;
    }
  }
  return last;
}

/// Empty for a row with no figure.
std::optional<IntensitySeries::Point> read_point(std::vector<std::string> cells,
                                                 const Header& header) {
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
  if (access(path.c_str(), R_OK) != 0) {
    throw UsageError("the intensity '{}' is neither a number of g/kWh nor a file to read: {}.",
                     path, std::strerror(errno));
  }
  const std::string text = read_csv_text(path, most_megabytes);
  std::optional<Header> header = find_header(path, text);
  if (!header) {
    throw UsageError(
        "{} has no header with a time and an intensity, such as Electricity Maps' 'Datetime (UTC)' "
        "and 'Carbon intensity gCO2eq/kWh (Life cycle)'.",
        path);
  }
  IntensitySeries series;
  while (const auto row = header->body.next()) {
    if (row->cells[0].starts_with('#')) continue;
    try {
      if (const auto point = read_point(row->cells, *header)) series.points.push_back(*point);
    } catch (const UsageError& error) {
      // The header stands again where two files were joined.
      if (read_header(*row, header->body, header->separator)) continue;
      throw UsageError("{}, line {}: {}", path, row->line, error.what());
    }
  }
  if (series.points.empty()) throw UsageError("{} has no row with an intensity.", path);
  series.direct = header->direct;
  put_in_order(series, path);
  return series;
}

}  // namespace leanwatt::energy

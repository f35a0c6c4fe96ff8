#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "jobs/reporting/sample.h"
#include "jobs/reporting/sheet.h"
#include "jobs/tuning/report_format.h"

namespace leanwatt::jobs {
namespace {

/// A heading under which a cost may stand, and how to bring it to our unit.
struct Cost {
  std::string_view heading;
  const char* column;
  double factor = 1;
};

constexpr std::array costs = std::to_array<Cost>({{"energy_wh", energy_column},
                                                  {"energy_kwh", energy_column, 1e3},
                                                  {"joules", energy_column, 1 / watt_hour.value},
                                                  {"co2e_g", carbon_column},
                                                  {"co2e_kg", carbon_column, 1e3},
                                                  {"seconds", "seconds"},
                                                  {"cpu_seconds", "cpu_seconds"}});

/// The first of them that a file has is its score.
constexpr std::array usual_scores = std::to_array<std::string_view>(
    {"score", "value", "val_accuracy", "validation_accuracy", "val_acc", "accuracy", "acc", "f1",
     "macro_f1", "auc", "val_loss", "loss"});

constexpr std::array counters =
    std::to_array<std::string_view>({"", "id", "number", "trial", "trial_id", "index", "seed"});

/// Nothing for a column of text, unless it is `needed`.
std::optional<Column> read_column(const Sheet& sheet, size_t index, bool needed,
                                  const std::string& file) {
  Column column{sheet.names()[index]};
  for (const Sheet::Row& row : sheet.rows()) {
    const std::optional<double> number = sheet.number(row, index);
    if (!number && !needed) return std::nullopt;
    if (!number) {
      throw UsageError("{}, line {}: '{}' under {} is not a number. Correct it, or leave it empty.",
                       file, row.line, row.cells[index], column.name);
    }
    column.values.push_back(*number);
  }
  if (std::ranges::all_of(column.values, [](double value) { return std::isnan(value); })) {
    return std::nullopt;
  }
  return column;
}

std::string score_in(const Sheet& sheet, const FileOptions& options, const std::string& file) {
  const std::vector<std::string>& names = sheet.names();
  if (!options.metric) {
    const auto usual = std::ranges::find_first_of(usual_scores, names);
    return usual == usual_scores.end() ? "" : std::string(*usual);
  }
  if (std::ranges::contains(names, column_name(*options.metric))) {
    return column_name(*options.metric);
  }
  throw UsageError("--metric {}: {} has no such column. It has {}.", *options.metric, file,
                   fmt::join(names, ", "));
}

void add_totals(Sample& sample) {
  for (const auto& [name, values] : sample.trials) {
    const bool is_score = name == sample.score;
    if (!is_score && !std::ranges::contains(costs, name, &Cost::heading)) continue;
    double total = is_score ? NAN : 0;
    for (const double value : values) {
      if (std::isnan(value)) continue;
      const bool least = sample.direction == tune::Direction::minimize;
      total = !is_score ? total + value : least ? std::fmin(total, value) : std::fmax(total, value);
    }
    sample.totals.push_back({name, {total}});
  }
}

}  // namespace

Sample read_sample(const std::filesystem::path& file, const FileOptions& options) {
  const std::string path = file.string();
  const Sheet sheet(file, [&](std::string_view name) {
    return std::ranges::contains(costs, name, &Cost::heading) ||
           std::ranges::contains(usual_scores, name) ||
           (options.metric && name == column_name(*options.metric));
  });
  const std::vector<std::string>& names = sheet.names();
  if (names.empty()) {
    throw UsageError(
        "{} has no header that names energy_wh, co2e_g or a score such as accuracy. Give it one, "
        "or name the score's column with --metric.",
        path);
  }
  if (sheet.rows().empty()) throw UsageError("{} has no trials below its header.", path);
  Sample sample{.name = file.stem(), .score = score_in(sheet, options, path)};
  sample.direction = direction_for(sample.score, options.direction);
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    if (std::ranges::contains(counters, name)) continue;
    for (const Sheet::Row& row : sheet.rows()) {
      if (row.cells[index].empty()) continue;
      if (name == "source") sample.sources.insert(lower(row.cells[index]));
      if (name == "hardware") sample.hardware.insert(row.cells[index]);
    }
    const auto* const cost = std::ranges::find(costs, name, &Cost::heading);
    auto column = read_column(sheet, index, cost != costs.end() || name == sample.score, path);
    if (!column) continue;
    if (std::ranges::count(names, name) > 1) {
      throw UsageError("{} has two columns named {}. Rename one.", path, name);
    }
    if (cost != costs.end() && name != sample.score) {
      column->name = cost->column;
      for (double& value : column->values) value *= cost->factor;
    }
    if (find_column(sample.trials, column->name) == nullptr) sample.trials.push_back(*column);
  }
  if (find_column(sample.trials, sample.score) == nullptr) sample.score.clear();
  add_totals(sample);
  return sample;
}

}  // namespace leanwatt::jobs

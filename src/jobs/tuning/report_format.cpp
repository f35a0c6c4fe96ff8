#include "jobs/tuning/report_format.h"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <ranges>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::jobs {
namespace {

constexpr std::string_view marker = "leanwatt:";

/// Takes "0.91", "0.91,", "91%", "tensor(0.91, device=...)" and "np.float64(0.91)".
double read_value(std::string_view text) {
  if (const size_t open = text.find('('); open != std::string_view::npos)
    text.remove_prefix(open + 1);
  return parse_number(text.substr(0, text.find_last_not_of(",.;%) ") + 1)).value_or(NAN);
}

/// Empty for a report from the middle of an epoch. "3/10" is 3.
std::optional<Reading> make_reading(std::optional<std::string_view> epoch, std::string_view value) {
  if (!epoch) return Reading{.value = read_value(value)};
  const double number = read_value(epoch->substr(0, epoch->find('/')));
  const bool is_epoch = number >= 0 && number < tune::Options::epoch_limit;
  if (!is_epoch) return Reading{.value = NAN};
  if (std::abs(number - std::round(number)) > 0.02) return std::nullopt;
  return Reading{static_cast<int>(std::round(number)), read_value(value)};
}

std::string plain_expression(std::string_view metric) {
  constexpr std::string_view number = R"(([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)))";
  return fmt::format(R"((?i)(?|^\s*{0}\s*$|(?<!\w)\Q{1}\E["']?\s*[:= ]\s*{0}(?![\w/]|[,.]\d)))",
                     number, metric.empty() ? "score" : metric);
}

}  // namespace

tune::Direction direction_for(std::string_view metric, std::optional<tune::Direction> given) {
  static const Pattern loss(
      "(?i)loss|error|perplexity|entropy|regret|latency|"
      "(?<![a-z])(err|r?mse|r?msle|mae|s?mape|nll|ppl|[wc]er|fid|brier|cost)(?![a-z])");
  if (given) return *given;
  if (!loss.search(metric)) return tune::Direction::maximize;
  throw UsageError(
      "'{}' sounds like a metric to minimise, but the default is to maximise. Say --minimize or "
      "--maximize, or direction= in Python.",
      metric);
}

ReportFormat::ReportFormat(std::string metric, const std::optional<std::string>& expression,
                           std::optional<tune::Direction> direction)
    : metric_(std::move(metric)),
      named_(!metric_.empty()),
      direction_(direction),
      plain_(plain_expression(metric_)) {
  if (!expression) return;
  if (!named_) direction_for(*expression, direction);
  pattern_.emplace(*expression);
  const size_t groups = pattern_->groups();
  epoch_group_ = pattern_->group("epoch");
  const auto value = pattern_->group(metric_).or_else([&] { return pattern_->group("value"); });
  if (value) {
    value_group_ = *value;
  } else if (groups == 2) {
    epoch_group_ = epoch_group_.value_or(1);
    value_group_ = 3 - *epoch_group_;
  } else if (groups != 1 || epoch_group_) {
    throw UsageError(
        "--parse '{}' has {} groups. Give it one for the score, as in 'accuracy: (\\S+)'; or two, "
        "for the epoch and the score; or name them (?P<epoch>...) and (?P<value>...).",
        *expression, groups);
  }
}

std::optional<Reading> ReportFormat::read(std::string_view line) {
  constexpr size_t most_overheard = 100'000;
  const std::optional<Reading> reading = pattern_ ? read_match(line) : read_report(line);
  if (reading) unread_.reset();
  if (unread_ && ++*unread_ < most_overheard) advice_.overhear(line, metric_);
  return reading;
}

std::optional<Reading> ReportFormat::read_match(std::string_view line) {
  const auto match = pattern_->search(line);
  if (!match || !(*match)[value_group_]) return std::nullopt;
  advice_.check(*pattern_, line);
  return make_reading(epoch_group_ ? (*match)[*epoch_group_] : std::nullopt,
                      *(*match)[value_group_]);
}

std::optional<Reading> ReportFormat::read_report(std::string_view line) {
  // Without the look behind, a long word takes quadratic time.
  static const Pattern pair(R"((?<![^\s=,;])([^\s=,;]+)\s*=\s*)"
                            R"((\w[\w.]*\([^)]*\)|\S+?(?=[,;][^\s=,;]+=|\s|$)))");
  const size_t at = line.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  line.remove_prefix(at + marker.size());
  std::map<std::string, std::string_view> values;
  while (const auto match = pair.search(line)) {
    const std::string_view value = *(*match)[2];
    values[lower(*(*match)[1])] = value.contains('(') ? value.substr(0, value.find(',')) : value;
    line = {(*match)[0]->end(), line.end()};
  }
  std::optional<std::string_view> epoch;
  if (const auto node = values.extract("epoch")) epoch = node.mapped();
  if (values.empty()) return std::nullopt;

  if (!named_) {
    for (const auto& entry : values) others_.insert(entry.first);
    if (others_.size() > 1) {
      throw UsageError("the trials report {}. Say which to tune with --metric.",
                       fmt::join(others_, ", "));
    }
    metric_ = *others_.begin();
    direction_for(metric_, direction_);
  }
  const auto value = values.find(lower(metric_));
  if (value != values.end()) return make_reading(epoch, value->second);
  if (others_.size() < 20) others_.insert_range(std::views::keys(values));
  return std::nullopt;
}

std::optional<double> ReportFormat::read_plain(std::string_view line) {
  if (pattern_) return std::nullopt;
  const auto match = plain_.search(line);
  if (match) unread_.reset();
  return match ? parse_number(*(*match)[1]) : std::nullopt;
}

std::string ReportFormat::explain_silence() const {
  if (unread_ && others_.empty() && !advice_.suggestion().empty()) {
    throw UsageError("a trial ran to its end, and printed no {}. {}.",
                     pattern_ ? "line that matches --parse" : "line like 'leanwatt: accuracy=0.9'",
                     advice_.suggestion());
  }
  if (pattern_) return "printed no line that matches --parse";
  if (!others_.empty()) {
    return fmt::format("reported {}, but never the --metric {}", fmt::join(others_, ", "), metric_);
  }
  return fmt::format(
      "printed no score. Print 'leanwatt: epoch=1 {}=0.9' after each epoch, or give --parse",
      named_ ? metric_ : "accuracy");
}

}  // namespace leanwatt::jobs

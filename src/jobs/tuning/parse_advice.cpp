#include "jobs/tuning/parse_advice.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::jobs {

void ParseAdvice::overhear(std::string_view line, std::string_view metric) {
  static const Pattern figure(
      R"((?i)(?<![\w/])((?:(?:val|valid|validation|dev|eval|test) )?[a-z][\w/]{0,40} ?[:= ] ?)(-?\d*\.\d+))");
  static const Pattern held_out("(?i)val|dev|test");
  static const Pattern score("(?i)acc|f1|auc|score|bleu|iou|reward");
  static const Pattern loss("(?i)loss|err|mse|mae");
  constexpr size_t longest = 500;
  if (line.size() > longest || !line.contains('.')) return;
  while (const auto match = figure.search(line)) {
    const std::string_view lead = *(*match)[1];
    const bool is_named = !metric.empty() && lower(lead).contains(lower(metric));
    const int kind = is_named ? 5 : score.search(lead) ? 2 : loss.search(lead) ? 1 : 0;
    const int merit = kind == 0 ? 0 : kind + (held_out.search(lead) ? 2 : 0);
    if (merit > merit_) std::tie(lead_, number_, merit_) = std::tuple(lead, *(*match)[2], merit);
    line = {(*match)[0]->end(), line.end()};
  }
}

std::string ParseAdvice::suggestion() const {
  if (merit_ == 0) return "";
  return fmt::format(R"(To read '{0}{1}', give --parse '\b{0}(\S+)')", lead_, number_);
}

void ParseAdvice::check(const Pattern& pattern, std::string_view line) {
  static const Pattern part(
      R"((?i)(?<![a-z])(?:(val|valid|validation|dev|eval)|train|training)[ _/]$)");
  constexpr size_t longest_word = 12;
  while (const auto match = pattern.search(line)) {
    const std::string_view whole = *(*match)[0];
    const std::string_view before(line.begin(), whole.begin());
    const auto word =
        part.search(before.substr(before.size() - std::min(before.size(), longest_word)));
    std::string& first = word && (*word)[1] ? validation_ : other_;
    if (first.empty()) first = fmt::format("{}{:.60}", word ? *(*word)[0] : "", whole);
    if (whole.empty()) break;
    line = {whole.end(), line.end()};
  }
  if (validation_.empty() || other_.empty()) return;
  throw UsageError(
      "--parse matches both '{}' and '{}', so their scores would be mixed up. Put more of the "
      "right one's name into it.",
      other_, validation_);
}

}  // namespace leanwatt::jobs

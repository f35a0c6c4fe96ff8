#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "jobs/tuning/parse_advice.h"
#include "jobs/tuning/pattern.h"
#include "tune/options.h"

namespace leanwatt::jobs {

/// What one line of a trial's output says.
struct Reading {
  /// As the trial counts them.
  std::optional<int> epoch;
  /// NaN where the trial printed something that is no number.
  double value = 0;
};

/// The direction that the user gave, else maximize. Throws UsageError if there is none and the
/// metric is named like a loss or an error.
tune::Direction direction_for(std::string_view metric, std::optional<tune::Direction> given);

/// Finds scores in a trial's output: `leanwatt: epoch=3 accuracy=0.91`, or what `--parse` matches.
class ReportFormat {
 public:
  /// With an empty `metric`, reports must hold just one. Throws UsageError for a bad expression.
  ReportFormat(std::string metric, const std::optional<std::string>& expression,
               std::optional<tune::Direction> direction);

  /// Throws UsageError if no metric was named and the line leaves the choice open, or if the
  /// expression matches different figures.
  std::optional<Reading> read(std::string_view line);

  /// For a script that never reports: the score in a line such as "0.91" or "Test accuracy: 0.91".
  [[nodiscard]] std::optional<double> read_plain(std::string_view line);

  /// Empty until it is known.
  [[nodiscard]] const std::string& metric() const { return metric_; }
  /// Why a trial that ended cleanly has no score, and what to do about it. Throws UsageError if
  /// it printed one that was not asked for, as every other trial would.
  [[nodiscard]] std::string explain_silence() const;

 private:
  std::optional<Reading> read_match(std::string_view line);
  std::optional<Reading> read_report(std::string_view line);

  std::string metric_;
  bool named_;
  std::optional<tune::Direction> direction_;
  std::optional<Pattern> pattern_;
  size_t value_group_ = 1;
  std::optional<size_t> epoch_group_;
  Pattern plain_;
  std::set<std::string> others_;
  ParseAdvice advice_;
  /// Lines that gave no score, until one has.
  std::optional<size_t> unread_ = 0;
};

}  // namespace leanwatt::jobs

#pragma once

#include <optional>
#include <string>

#include "jobs/measure/bill.h"
#include "tune/study.h"

namespace leanwatt::jobs {

/// "lr=0.00312 layers=2", with numbers cut to `digits` where there are any.
std::string params_text(const tune::Space& space, const tune::Config& config,
                        std::optional<int> digits);

/// "trial 3: 0.91 at epoch 4  lr=0.00312 layers=2"
std::string trial_text(const tune::Study& study, tune::TrialId trial);

/// "1.2 Wh (budget 50 Wh) in 3 min, 14 trials"
std::string status_text(const tune::Study& study, const Bill& bill,
                        const std::optional<Budget>& budget);

/// Progress for a log or a notebook: a line when the top score rises, and now and then besides.
class ProgressLines {
 public:
  explicit ProgressLines(std::optional<Budget> budget) : budget_(budget) {}

  /// Empty when there is nothing worth a line.
  std::optional<std::string> next(const tune::Study& study, const Bill& bill);

 private:
  std::optional<Budget> budget_;
  Seconds looked_at_;
  Seconds printed_at_;
  std::optional<double> top_;
};

}  // namespace leanwatt::jobs

#include "cli/light/tune_display.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/messages.h"
#include "process/interrupts.h"

namespace leanwatt::cli {
namespace {

using State = tune::Trial::State;

constexpr Seconds between_frames{0.2};
constexpr size_t most_running_shown = 8;
constexpr int bar_width = 24;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || terminal != std::string_view("dumb"));
}

}  // namespace

TuneDisplay::TuneDisplay(std::optional<Budget> budget)
    : budget_(budget), plain_(budget), live_(can_redraw()) {}

bool TuneDisplay::interrupted() { return process::interrupted(); }

void TuneDisplay::note(const std::string& message) {
  erase();
  print_to_stderr("{}\n", message);
}

void TuneDisplay::erase() {
  if (lines_ > 0) print_to_stderr("\r\x1b[{}A\x1b[J", std::exchange(lines_, 0));
}

std::optional<double> TuneDisplay::share_done(const tune::Study& study,
                                              const jobs::Bill& bill) const {
  std::optional<double> share;
  if (budget_) {
    share = share_spent(*budget_, bill.spending());
  } else if (study.budget()) {
    share = study.spent() / *study.budget();
  }
  if (const auto trials = study.options().trials) {
    share = std::max(share.value_or(0), static_cast<double>(study.trials().size()) / *trials);
  }
  return share.transform([](double value) { return std::clamp(value, 0.0, 1.0); });
}

void TuneDisplay::progress(const tune::Study& study, const jobs::Bill& bill) {
  if (!live_) {
    if (const auto line = plain_.next(study, bill)) note(*line);
  } else if (bill.time < drawn_at_ || bill.time - drawn_at_ >= between_frames) {
    drawn_at_ = bill.time;
    draw(study, bill);
  }
}

void TuneDisplay::draw(const tune::Study& study, const jobs::Bill& bill) {
  const std::string status = jobs::status_text(study, bill, budget_);
  std::vector<std::string> lines{status};
  if (const std::optional<double> share = share_done(study, bill)) {
    lines[0] = fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(*share * bar_width, '='), bar_width,
                           *share * 100, status);
  }
  if (const auto top = study.top())
    lines.push_back("  top      " + jobs::trial_text(study, top->trial));
  for (const tune::Trial& trial : study.trials()) {
    if (trial.state == State::running && lines.size() < most_running_shown + 2) {
      lines.push_back("  running  " + jobs::trial_text(study, trial.id));
    }
  }
  erase();
  // With wrapping off, a long line takes one row, which erase() counts on.
  print_to_stderr("\x1b[?7l{}\x1b[?7h\n", fmt::join(lines, "\n"));
  lines_ = lines.size();
}

}  // namespace leanwatt::cli

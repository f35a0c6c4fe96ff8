#include "cli/heavy/models/display.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "core/messages.h"
#include "core/units.h"
#include "process/interrupts.h"

namespace leanwatt::cli {

void Display::note(std::string_view text) {
  erase();
  print_to_stderr("note: {}\n", text);
}

void Display::progress(std::string_view stage, double share) {
  using namespace std::chrono_literals;
  static const bool is_terminal = isatty(STDERR_FILENO) == 1;
  if (stage_.empty()) process::catch_interrupts();
  if (process::interrupted()) throw jobs::Interrupted{};
  const auto now = Clock::now();
  if (stage != stage_) {
    stage_ = stage;
    began_ = latest_;
  }
  latest_ = now;
  if (!is_terminal || share <= 0 || now - drawn_ < 200ms) return;
  const Seconds spent{std::chrono::duration<double>(now - began_).count()};
  print_to_stderr("\r{}: {:.0f}%, {} left\033[K", stage, 100 * share,
                  to_string(spent * (1 / share - 1)));
  drawn_ = now;
  is_drawn_ = true;
}

void Display::finished(const jobs::Epoch& epoch, int epochs) {
  std::string line =
      fmt::format("epoch {}/{}: training loss {:.4f}", epoch.number, epochs, epoch.loss);
  if (const auto& validation = epoch.validation) {
    line += fmt::format("; validation loss {:.4f}, accuracy {:.4f}, F1 {:.4f}", validation->loss,
                        validation->scores.accuracy(), validation->scores.macro_f1());
  }
  say(line);
  latest_ = Clock::now();
}

void Display::say(std::string_view line) {
  erase();
  // Not fmt::println, which throws: the work goes on when its terminal has closed.
  std::puts(std::string(line).c_str());
  std::fflush(stdout);
}

void Display::erase() {
  if (std::exchange(is_drawn_, false)) print_to_stderr("\r\033[K");
}

}  // namespace leanwatt::cli

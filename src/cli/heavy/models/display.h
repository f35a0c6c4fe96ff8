#pragma once

#include <chrono>

#include "jobs/modelling/watcher.h"

namespace leanwatt::cli {

/// Shows epochs on stdout, notes on stderr, and progress there too if that is a terminal. From its
/// first progress on, Ctrl-C ends the job cleanly.
class Display : public jobs::Watcher {
 public:
  Display() = default;
  Display(Display&&) = delete;
  ~Display() override { erase(); }

  void note(std::string_view text) override;
  void progress(std::string_view stage, double share) override;
  void finished(const jobs::Epoch& epoch, int epochs) override;
  /// One line on stdout, at once.
  void say(std::string_view line);

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  std::string stage_;
  Clock::time_point began_;
  Clock::time_point latest_ = Clock::now();
  Clock::time_point drawn_;
  bool is_drawn_ = false;
};

}  // namespace leanwatt::cli

#pragma once

#include <optional>
#include <string>

#include "jobs/tuning/driver.h"
#include "jobs/tuning/progress.h"

namespace leanwatt::cli {

/// Shows a study's progress on stderr: a display that is redrawn on a terminal, lines elsewhere.
class TuneDisplay final : public jobs::Observer {
 public:
  explicit TuneDisplay(std::optional<Budget> budget);
  ~TuneDisplay() override { erase(); }

  void note(const std::string& message) override;
  void progress(const tune::Study& study, const jobs::Bill& bill) override;
  bool interrupted() override;

  /// Takes the live display off the screen.
  void erase();

 private:
  [[nodiscard]] std::optional<double> share_done(const tune::Study& study,
                                                 const jobs::Bill& bill) const;
  void draw(const tune::Study& study, const jobs::Bill& bill);

  std::optional<Budget> budget_;
  jobs::ProgressLines plain_;
  bool live_;
  size_t lines_ = 0;
  Seconds drawn_at_;
};

}  // namespace leanwatt::cli

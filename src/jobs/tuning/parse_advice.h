#pragma once

#include <string>
#include <string_view>

#include "jobs/tuning/pattern.h"

namespace leanwatt::jobs {

/// Watches the output of a script that knows nothing of leanwatt, for the two usual mistakes: no
/// --parse, and one that matches more than the score.
class ParseAdvice {
 public:
  /// For a line that gave no score. `metric` is the one that the user named, or "".
  void overhear(std::string_view line, std::string_view metric);
  /// "To read 'val_acc: 0.91', give --parse '...'". Empty if no line looked like a score.
  [[nodiscard]] std::string suggestion() const;

  /// Throws UsageError once `pattern` has matched both a training and a validation figure.
  void check(const Pattern& pattern, std::string_view line);

 private:
  /// The likeliest score so far: its name with what follows, its number, and how likely it is.
  std::string lead_;
  std::string number_;
  int merit_ = 0;
  /// The first match of each kind, with the word before it.
  std::string validation_;
  std::string other_;
};

}  // namespace leanwatt::jobs

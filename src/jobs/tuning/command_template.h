#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/tuning/executor.h"
#include "tune/space.h"

namespace leanwatt::jobs {

/// A command line with {placeholders}: parameters, checkpoint, until, max_epochs, seed and trial.
/// Other braces are left alone. A parameter that it does not mention is added as `--name value`,
/// or as its value alone if it is a switch.
class CommandTemplate {
 public:
  /// Throws UsageError for an argument that is a placeholder of no known name. `space` must outlive
  /// the template.
  CommandTemplate(std::vector<std::string> arguments, const tune::Space& space);

  [[nodiscard]] bool uses(std::string_view name) const;
  /// The arguments that were added for parameters.
  [[nodiscard]] std::span<const std::string> added() const {
    return std::span(arguments_).subspan(written_);
  }

  /// The arguments for one job. An inactive parameter is left out, with the flag before it.
  [[nodiscard]] std::vector<std::string> fill(const Assignment& assignment,
                                              const std::filesystem::path& checkpoint) const;

 private:
  std::vector<std::string> arguments_;
  size_t written_;
  /// The parameters with an empty choice, which stands for no argument.
  std::set<std::string> switches_;
  const tune::Space* space_;
};

/// The line that makes a POSIX shell run exactly these arguments.
std::string shell_line(std::span<const std::string> arguments);

}  // namespace leanwatt::jobs

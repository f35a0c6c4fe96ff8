#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/error.h"

namespace leanwatt::fuzz {

/// What the fuzzer made up, taken apart from the front. seeds.py writes the same form.
class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  /// One of `choices`, by the next byte.
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    if (rest_.empty()) return *choices.begin();
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return choices.begin()[byte % choices.size()];
  }

  /// Up to the next divider, or to the end.
  std::string_view piece() {
    constexpr std::string_view divider = "\n--\n";
    const std::string_view found = rest_.substr(0, rest_.find(divider));
    rest_.remove_prefix(std::min(rest_.size(), found.size() + divider.size()));
    return found;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// Each target defines this. It may throw UsageError, and anything else is a finding.
void run(Input input);

/// This process's own folder, which goes when the process ends.
const std::filesystem::path& folder();

/// Writes a file below folder(), and gives its path.
std::filesystem::path save(const std::filesystem::path& name, std::string_view content);

/// Ends the process with a finding unless the promise holds.
void expect(bool holds, std::string_view promise);

}  // namespace leanwatt::fuzz

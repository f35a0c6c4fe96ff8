#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace leanwatt::jobs {

/// A regular expression in the syntax of Perl and Python, over bytes.
class Pattern {
 public:
  /// The whole match, then each group. They point into the text.
  using Match = std::vector<std::optional<std::string_view>>;

  /// Throws UsageError.
  explicit Pattern(std::string_view expression);

  [[nodiscard]] std::optional<Match> search(std::string_view text) const;
  [[nodiscard]] size_t groups() const;
  /// The number of the group with this name.
  [[nodiscard]] std::optional<size_t> group(const std::string& name) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace leanwatt::jobs

#include "jobs/tuning/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "core/error.h"

namespace leanwatt::jobs {
namespace {

PCRE2_SPTR bytes(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

}  // namespace

Pattern::Pattern(std::string_view expression) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_ = {pcre2_compile(bytes(expression), expression.size(), 0, &error, &offset, nullptr),
           pcre2_code_free};
  if (code_) return;
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  throw UsageError("'{}' is not a regular expression: {}, at character {}.", expression,
                   reinterpret_cast<const char*>(message.data()), offset);
}

std::optional<Pattern::Match> Pattern::search(std::string_view text) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  if (pcre2_match(code_.get(), bytes(text), text.size(), 0, 0, data.get(), nullptr) <= 0) {
    return std::nullopt;
  }
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
  Match match(groups() + 1);
  for (size_t i = 0; i < match.size(); ++i) {
    if (ends[2 * i] != PCRE2_UNSET)
      match[i] = text.substr(ends[2 * i], ends[2 * i + 1] - ends[2 * i]);
  }
  return match;
}

size_t Pattern::groups() const {
  uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

std::optional<size_t> Pattern::group(const std::string& name) const {
  const int number = pcre2_substring_number_from_name(code_.get(), bytes(name));
  return number > 0 ? std::optional<size_t>(number) : std::nullopt;
}

}  // namespace leanwatt::jobs

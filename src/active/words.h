#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace leanwatt::active {

/// A run of letters and digits, or any other visible character. In scripts that have no spaces,
/// each character is one. Letter case does not count.
struct Word {
  enum class Kind : uint8_t { mark, ascii, other };

  uint64_t hash = 0;
  /// Of its first five letters, which most inflections share.
  uint64_t stem = 0;
  Kind kind = Kind::mark;
};

/// Replaces `words` with the first `most` words of `text`. Bytes that are not UTF-8 are marks.
void split_words(std::string_view text, size_t most, std::vector<Word>& words);

/// A hash of two hashes, in this order.
constexpr uint64_t join(uint64_t first, uint64_t second) {
  const uint64_t mixed = (first ^ (first >> 29U)) * 0xbf58476d1ce4e5b9 + second;
  return (mixed ^ (mixed >> 32U)) * 0x94d049bb133111eb;
}

/// Both are 0 for a text with nothing visible.
struct Fingerprint {
  /// Equal for copies, which differ at most in letter case and spacing.
  uint64_t exact = 0;
  /// Equal also for look-alikes, which differ in punctuation too.
  uint64_t look = 0;
};

Fingerprint fingerprint(std::string_view text);

}  // namespace leanwatt::active

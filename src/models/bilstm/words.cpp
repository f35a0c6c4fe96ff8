#include "models/bilstm/words.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "models/weights/files.h"

namespace leanwatt::models::bilstm {
namespace {

/// No text splits into this, as brackets are words of their own.
constexpr std::string_view unknown_word = "[unknown]";
/// ICU counts bytes in 32 bits, and folding can make a text eleven times as long.
constexpr size_t most_bytes = 1 << 27;

enum class Role : uint8_t { space, letter, alone, mark };

Role role_of(UChar32 character) {
  const uint32_t category = U_GET_GC_MASK(character);
  if ((category & (U_GC_Z_MASK | U_GC_CC_MASK)) != 0) return Role::space;
  if ((category & U_GC_M_MASK) != 0) return Role::mark;
  if ((category & (U_GC_L_MASK | U_GC_N_MASK)) == 0) return Role::alone;
  const int32_t breaks = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
  const bool unspaced = breaks == U_LB_IDEOGRAPHIC || breaks == U_LB_COMPLEX_CONTEXT ||
                        breaks == U_LB_CONDITIONAL_JAPANESE_STARTER || breaks == U_LB_AKSARA;
  return unspaced ? Role::alone : Role::letter;
}

const std::array<Role, 128> ascii_roles = [] {
  std::array<Role, 128> roles{};
  for (UChar32 character = 0; character < 128; ++character) roles[character] = role_of(character);
  return roles;
}();

void fold(std::string_view text, std::string& folded) {
  folded.resize(text.size());
  uint8_t bits = 0;
  char* to = folded.data();
#pragma omp simd reduction(| : bits)
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    bits |= byte;
    to[i] = static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
  }
  if (bits < 0x80) return;

  folded.clear();
  UErrorCode status = U_ZERO_ERROR;
  icu::StringByteSink<std::string> sink(&folded);
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_SUCCESS(status)) normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status)) throw Error("ICU cannot normalise a text: {}.", u_errorName(status));
}

}  // namespace

std::span<const std::string_view> Splitter::split(std::string_view text, size_t most) {
  fold(text.substr(0, most_bytes), folded_);
  words_.clear();
  const auto* bytes = reinterpret_cast<const uint8_t*>(folded_.data());
  const auto length = static_cast<int32_t>(folded_.size());
  // The role of the character at `at`, which it steps over.
  const auto take = [&](int32_t& at) {
    if (bytes[at] < 0x80) return ascii_roles[bytes[at++]];
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): within ICU's macro
    U8_NEXT_OR_FFFD(bytes, at, length, character);
    return role_of(character);
  };
  for (int32_t end = 0; end < length && words_.size() < most;) {
    const int32_t start = end;
    const Role first = take(end);
    if (first == Role::space) continue;
    for (int32_t next = end; next < length; end = next) {
      const Role role = take(next);
      if (role != Role::mark && (role != Role::letter || first != Role::letter)) break;
    }
    words_.emplace_back(folded_.data() + start, end - start);
  }
  return words_;
}

Vocabulary Vocabulary::count(std::span<const std::string> texts, size_t size) {
  Table<int64_t> counts;
  Splitter splitter;
  for (const std::string& text : texts) {
    for (const std::string_view word : splitter.split(text)) ++counts[word];
  }
  std::vector<std::pair<int64_t, std::string_view>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [word, times] : counts) ranked.emplace_back(-times, word);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), size - 1));

  Vocabulary vocabulary;
  vocabulary.add(unknown_word);
  for (const auto& [rank, word] : ranked) vocabulary.add(word);
  return vocabulary;
}

Vocabulary Vocabulary::load(const std::filesystem::path& file) {
  const MappedFile mapped(file);
  std::string_view text = mapped.text();
  // Editors and Git add these, and no word holds a byte order mark or white space.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  Vocabulary vocabulary;
  for (const std::string_view line : leanwatt::split(text, '\n')) {
    if (!trim(line).empty()) vocabulary.add(trim(line));
  }
  if (vocabulary.words_.empty() || vocabulary.words_.front() != unknown_word) {
    throw UsageError("{} must be UTF-8 and start with the line {}. Restore it, or train again.",
                     file.string(), unknown_word);
  }
  return vocabulary;
}

void Vocabulary::save(const std::filesystem::path& file) const {
  std::string lines;
  for (const std::string& word : words_) lines.append(word).push_back('\n');
  write_file(file, lines);
}

std::vector<int32_t> Vocabulary::encode(std::string_view text, size_t most,
                                        Splitter& splitter) const {
  const std::span<const std::string_view> words = splitter.split(text, most);
  std::vector<int32_t> numbers(std::max<size_t>(words.size(), 1));
  std::ranges::transform(words, numbers.begin(), [&](std::string_view word) {
    const auto found = numbers_.find(word);
    return found == numbers_.end() ? 0 : found->second;
  });
  return numbers;
}

void Vocabulary::add(std::string_view word) {
  numbers_.emplace(word, static_cast<int32_t>(words_.size()));
  words_.emplace_back(word);
}

}  // namespace leanwatt::models::bilstm

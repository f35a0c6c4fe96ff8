#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leanwatt::models::bilstm {

/// Splits UTF-8 texts of any script. Use from one thread at a time.
///
/// Case and compatibility forms are folded (NFKC_Casefold). A word is a run of letters and digits.
/// Each sign and emoji is a word too, as is each character of a script that is written without
/// spaces, such as Chinese, Japanese or Thai. Marks stay with what they follow.
class Splitter {
 public:
  /// The first `most` words, valid until the next call.
  std::span<const std::string_view> split(std::string_view text,
                                          size_t most = std::numeric_limits<size_t>::max());

 private:
  std::string folded_;
  std::vector<std::string_view> words_;
};

/// Words, numbered from the most frequent down. So a smaller vocabulary of the same texts is the
/// start of a larger one. Number 0 stands for every other word.
class Vocabulary {
 public:
  /// With at most `size` numbers.
  static Vocabulary count(std::span<const std::string> texts, size_t size);
  /// Reads what save() wrote: one word a line. Throws UsageError.
  static Vocabulary load(const std::filesystem::path& file);
  void save(const std::filesystem::path& file) const;

  [[nodiscard]] int64_t size() const { return std::ssize(words_); }

  /// The numbers of the first `most` words. A text without words counts as one unknown word.
  [[nodiscard]] std::vector<int32_t> encode(std::string_view text, size_t most,
                                            Splitter& splitter) const;

 private:
  struct Hash : boost::hash<std::string_view> {
    using is_transparent = void;
  };
  template <typename Value>
  using Table = boost::unordered_flat_map<std::string, Value, Hash, std::equal_to<>>;

  void add(std::string_view word);

  std::vector<std::string> words_;
  Table<int32_t> numbers_;
};

}  // namespace leanwatt::models::bilstm

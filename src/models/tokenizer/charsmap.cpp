#include <utf8proc.h>

#include <algorithm>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cstring>
#include <optional>

#include "models/tokenizer/stages.h"
#include "models/tokenizer/unicode.h"

namespace leanwatt::models::tokenizer {
namespace {

std::string from_base64(std::string_view text) {
  namespace streams = boost::archive::iterators;
  using Decoder =
      streams::transform_width<streams::binary_from_base64<decltype(text.begin())>, 8, 6>;
  text = text.substr(0, text.find('='));
  std::string bytes(text.size() * 3 / 4, '\0');
  try {
    std::copy_n(Decoder(text.begin()), bytes.size(), bytes.begin());
  } catch (const streams::dataflow_exception&) {
    throw std::invalid_argument("its charsmap is not base64");
  }
  return bytes;
}

/// The size of a trie in bytes, that trie as a Darts double array, and the replacements that its
/// leaves point to, each ending in a zero byte.
class Charsmap {
 public:
  explicit Charsmap(std::string_view blob) {
    uint32_t size = 0;
    if (blob.size() >= sizeof size) std::memcpy(&size, blob.data(), sizeof size);
    if (size < sizeof size || size > blob.size() - sizeof size) {
      throw std::invalid_argument("its charsmap is cut short");
    }
    units_.resize(size / sizeof(uint32_t));
    std::memcpy(units_.data(), blob.data() + sizeof size, units_.size() * sizeof(uint32_t));
    replacements_ = valid_utf8(blob.substr(sizeof size + size));
  }

  std::string operator()(std::string_view text) const {
    std::string out;
    out.reserve(text.size());
    utf8proc_int32_t state = 0;
    size_t start = 0;
    utf8proc_int32_t before = 0;
    for (size_t at = 0; at < text.size();) {
      const size_t here = at;
      const auto c = static_cast<utf8proc_int32_t>(next_character(text, at));
      const bool plain = (before | c) < 0x80 && before != '\r';
      if (plain) state = 0;
      if (here > 0 && (plain || utf8proc_grapheme_break_stateful(before, c, &state))) {
        append_grapheme(text.substr(start, here - start), out);
        start = here;
      }
      before = c;
    }
    append_grapheme(text.substr(start), out);
    return out;
  }

 private:
  /// Hugging Face looks a short grapheme up whole, and a longer one by its characters.
  void append_grapheme(std::string_view grapheme, std::string& out) const {
    constexpr size_t longest_whole = 5;
    if (grapheme.size() > 1 && grapheme.size() <= longest_whole) {
      if (const auto whole = replacement(grapheme)) {
        out += *whole;
        return;
      }
    }
    while (!grapheme.empty()) {
      const auto character = grapheme.substr(0, character_size(grapheme.front()));
      out += replacement(character).value_or(character);
      grapheme.remove_prefix(character.size());
    }
  }

  /// That of the shortest prefix of `key` that has one.
  [[nodiscard]] std::optional<std::string_view> replacement(std::string_view key) const {
    constexpr uint32_t is_value = 1U << 31U;
    const auto unit = [&](size_t at) { return at < units_.size() ? units_[at] : is_value; };
    const auto offset = [](uint32_t node) { return (node >> 10U) << ((node & 0x200U) >> 6U); };
    size_t at = offset(unit(0));
    for (const unsigned char byte : key) {
      const uint32_t node = unit(at ^ byte);
      if (byte == 0 || (node & (is_value | 0xFFU)) != byte) break;
      at ^= byte ^ offset(node);
      if ((node & 0x100U) == 0) continue;
      const size_t start = unit(at) & ~is_value;
      if (start >= replacements_.size() || is_continuation(replacements_[start])) break;
      return replacements_.c_str() + start;
    }
    return std::nullopt;
  }

  std::vector<uint32_t> units_;
  std::string replacements_;
};

}  // namespace

Normalizer make_charsmap(std::string_view base64) { return Charsmap(from_base64(base64)); }

}  // namespace leanwatt::models::tokenizer

#include <array>

#include "core/limits.h"
#include "models/tokenizer/stages.h"
#include "models/tokenizer/unicode.h"

namespace leanwatt::models::tokenizer {
namespace {

Splitter at_spaces(bool punctuation_apart) {
  return [=](std::string_view text, const WordSink& sink) {
    const auto give = [&](size_t from, size_t to) {
      return from == to || sink(text.substr(from, to - from));
    };
    size_t start = 0;
    for (size_t at = 0; at < text.size();) {
      const size_t here = at;
      const char32_t c = next_character(text, at);
      const bool space = is_space(c);
      if (!space && !(punctuation_apart && is_punctuation(c))) continue;
      if (!give(start, here) || (!space && !give(here, at))) return false;
      start = at;
    }
    return give(start, text.size());
  };
}

/// GPT-2's vocabularies spell each byte as a printable character.
std::array<std::string, 256> byte_spellings() {
  std::array<std::string, 256> spellings;
  char32_t spare = 256;
  for (char32_t byte = 0; byte < 256; ++byte) {
    const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    append(spellings[byte], printable ? byte : spare++);
  }
  return spellings;
}

Splitter byte_level(const Spec& spec) {
  const Regex words(
      flag(spec, "use_regex", true)
          ? R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}++| ?\p{N}++| ?[^\p{WSpace}\p{L}\p{N}]++)"
            R"(|\p{WSpace}+(?!\P{WSpace})|\p{WSpace}++)"
          : "(?s).++",
      false);
  return [words, prefix = flag(spec, "add_prefix_space", true), spellings = byte_spellings()](
             std::string_view text, const WordSink& sink) {
    std::string prefixed;
    if (prefix && !text.starts_with(' ')) text = prefixed.append(" ").append(text);
    std::string spelt;
    return words.for_each_match(text, [&](std::string_view word) {
      spelt.clear();
      for (const unsigned char byte : word) spelt += spellings[byte];
      return sink(spelt);
    });
  };
}

Splitter metaspace(const Spec& spec) {
  const auto scheme =
      text(spec, "prepend_scheme", flag(spec, "add_prefix_space", true) ? "always" : "never");
  if (scheme != "always" && scheme != "never") unsupported("prepend_scheme", scheme);
  const std::string mark(text(spec, "replacement"));
  if (mark.empty()) throw std::invalid_argument("its Metaspace has no replacement");
  return [mark, prepend = scheme == "always", split = flag(spec, "split", true)](
             std::string_view text, const WordSink& sink) {
    std::string marked = prepend && !text.starts_with(' ') && !text.starts_with(mark) ? mark : "";
    for (const char byte : text) {
      if (byte == ' ') {
        marked += mark;
      } else {
        marked += byte;
      }
    }
    for (std::string_view rest = marked; !rest.empty();) {
      const auto word = split ? rest.substr(0, rest.find(mark, 1)) : rest;
      if (!sink(word)) return false;
      rest.remove_prefix(word.size());
    }
    return true;
  };
}

bool whole(std::string_view text, const WordSink& sink) { return sink(text); }

Splitter sequence(const Spec& spec) {
  Splitter all = whole;
  const auto& steps = spec.at("pretokenizers").as_array();
  check_nesting(steps.size(), "its pre-tokenizer");  // each step calls the next
  for (const Spec& step : steps) {
    all = [all, next = make_splitter(step)](std::string_view text, const WordSink& sink) {
      return all(text, [&](std::string_view word) { return next(word, sink); });
    };
  }
  return all;
}

}  // namespace

Splitter make_splitter(const Spec& spec) {
  const auto type = text(spec, "type");
  if (spec.is_null()) return whole;
  if (type == "Sequence") return sequence(spec);
  if (type == "BertPreTokenizer") return at_spaces(true);
  if (type == "WhitespaceSplit") return at_spaces(false);
  if (type == "ByteLevel") return byte_level(spec);
  if (type == "Metaspace") return metaspace(spec);
  unsupported("pre-tokenizer", type);
}

}  // namespace leanwatt::models::tokenizer

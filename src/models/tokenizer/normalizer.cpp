#include "models/tokenizer/stages.h"
#include "models/tokenizer/unicode.h"

namespace leanwatt::models::tokenizer {
namespace {

std::string without_accents(std::string_view text) {
  std::string kept;
  kept.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (!is_accent(c)) append(kept, c);
  }
  return kept;
}

Normalizer bert(const Spec& spec) {
  const bool clean = flag(spec, "clean_text", true);
  const bool chinese = flag(spec, "handle_chinese_chars", true);
  const bool lower = flag(spec, "lowercase", true);
  const bool strip = flag(spec, "strip_accents", lower);
  return [=](std::string_view text) {
    std::string out;
    out.reserve(text.size());
    for (size_t at = 0; at < text.size();) {
      const char32_t c = next_character(text, at);
      if (clean && (c == U'\uFFFD' || is_control(c))) continue;
      const bool apart = chinese && is_chinese(c);
      if (apart) out += ' ';
      append(out, clean && is_space(c) ? U' ' : c);
      if (apart) out += ' ';
    }
    if (strip && !is_ascii(out)) out = without_accents(normal_form(out, "NFD"));
    return lower ? lowercase(out) : out;
  };
}

Normalizer replace(const Spec& spec) {
  const Spec& pattern = spec.at("pattern");
  const bool literal = field(pattern, "Regex").is_null();
  const Regex regex(text(pattern, literal ? "String" : "Regex"), literal);
  return [regex, content = std::string(text(spec, "content"))](std::string_view text) {
    std::string out;
    const auto* copied = text.begin();
    regex.for_each_match(text, [&](std::string_view match) {
      out.append(std::exchange(copied, match.end()), match.begin()).append(content);
      return true;
    });
    return out.append(copied, text.end());
  };
}

Normalizer strip(const Spec& spec) {
  return [left = flag(spec, "strip_left", true),
          right = flag(spec, "strip_right", true)](std::string_view text) {
    if (left) text = without_leading_space(text);
    return std::string(right ? without_trailing_space(text) : text);
  };
}

Normalizer sequence(const Spec& spec) {
  std::vector<Normalizer> steps;
  if (!spec.is_null()) {
    for (const Spec& step : spec.at("normalizers").as_array())
      steps.push_back(make_normalizer(step));
  }
  return [steps](std::string_view text) {
    std::string out(text);
    for (const auto& step : steps) out = step(out);
    return out;
  };
}

}  // namespace

Normalizer make_normalizer(const Spec& spec) {
  const std::string type(text(spec, "type"));
  if (spec.is_null() || type == "Sequence") return sequence(spec);
  if (type == "BertNormalizer") return bert(spec);
  if (type == "Precompiled") return make_charsmap(text(spec, "precompiled_charsmap"));
  if (type == "Replace") return replace(spec);
  if (type == "Strip") return strip(spec);
  if (type == "Lowercase") return lowercase;
  if (type == "NFC" || type == "NFD" || type == "NFKC" || type == "NFKD") {
    return [type](std::string_view text) { return normal_form(text, type); };
  }
  unsupported("normalizer", type);
}

}  // namespace leanwatt::models::tokenizer

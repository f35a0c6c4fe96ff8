#include "models/tokenizer/tokenizer.h"

#include <algorithm>
#include <array>

#include "models/tokenizer/stages.h"
#include "models/tokenizer/unicode.h"

namespace leanwatt::models {

using namespace tokenizer;

namespace {

/// Tokens such as [SEP], which are found in a text before it is split into words.
class AddedTokens {
 public:
  void add(std::string content, const Spec& spec) {
    if (content.empty()) return;
    auto& rivals = by_first_byte_[static_cast<unsigned char>(content.front())];
    std::erase_if(rivals, [&](const Token& token) { return token.content == content; });
    const auto shorter = std::ranges::find_if(
        rivals, [&](const Token& token) { return token.content.size() < content.size(); });
    rivals.insert(shorter,
                  {std::move(content), token_id(spec.at("id")), flag(spec, "lstrip", false),
                   flag(spec, "rstrip", false), flag(spec, "single_word", false)});
  }

  /// Appends the ids of those in `text`, and hands what lies between them to `rest`.
  bool split(std::string_view text, Tokens& tokens, const WordSink& rest) const {
    size_t start = 0;
    for (size_t at = 0; at < text.size();) {
      const Token* token = longest_at(text.substr(at));
      const size_t from = at;
      at += token != nullptr ? token->content.size() : 1;
      if (token == nullptr || (token->single_word && !stands_alone(text, from, at))) continue;
      auto before = text.substr(start, from - start);
      if (token->lstrip) before = without_trailing_space(before);
      if (!before.empty() && !rest(before)) return false;
      tokens.push_back(token->id);
      if (token->rstrip) at = text.size() - without_leading_space(text.substr(at)).size();
      start = at;
    }
    return start == text.size() || rest(text.substr(start));
  }

 private:
  struct Token {
    std::string content;
    int32_t id;
    bool lstrip, rstrip, single_word;
  };

  [[nodiscard]] const Token* longest_at(std::string_view text) const {
    for (const Token& token : by_first_byte_[static_cast<unsigned char>(text.front())]) {
      if (text.starts_with(token.content)) return &token;
    }
    return nullptr;
  }

  static bool stands_alone(std::string_view text, size_t from, size_t to) {
    return (from == 0 || !is_word_character(previous_character(text, from))) &&
           (to == text.size() || !is_word_character(next_character(text, to)));
  }

  std::array<std::vector<Token>, 256> by_first_byte_;
};

}  // namespace

struct Tokenizer::Parts {
  explicit Parts(const ModelFiles& files) : source(files) {
    // The parsed vocabulary is far larger than what is made of it, so it is not kept.
    const Spec spec = std::move(*source.spec);
    source.spec.reset();
    normalize = make_normalizer(field(spec, "normalizer"));
    split = make_splitter(field(spec, "pre_tokenizer"));
    subwords = make_subwords(spec.at("model"));
    id_count = subwords->id_count();
    if (const auto* added = field(spec, "added_tokens").if_array()) {
      for (const Spec& token : *added) add_token(token);
    }
    read_template(field(spec, "post_processor"));
    if (opening.empty() && closing.empty()) throw UsageError("it adds no special tokens to a text");
  }

  int32_t counted(const Spec& id) {
    id_count = std::max(id_count, static_cast<size_t>(token_id(id)) + 1);
    return token_id(id);
  }

  void add_token(const Spec& token) {
    counted(token.at("id"));
    const std::string content = valid_utf8(text(token, "content"));
    if (flag(token, "normalized", false)) {
      added_after_normalizing.add(normalize(content), token);
    } else {
      added_as_written.add(content, token);
    }
  }

  void read_template(const Spec& spec) {
    const auto type = text(spec, "type");
    if (type == "Sequence") {
      for (const Spec& step : spec.at("processors").as_array()) read_template(step);
    } else if (type == "BertProcessing" || type == "RobertaProcessing") {
      opening = {counted(spec.at("cls").at(1))};
      closing = {counted(spec.at("sep").at(1))};
    } else if (type == "TemplateProcessing") {
      Tokens* side = &opening;
      for (const Spec& item : spec.at("single").as_array()) {
        const Spec& special = field(item, "SpecialToken");
        if (special.is_null()) {
          side = &closing;
          continue;
        }
        const Spec& ids = spec.at("special_tokens").at(text(special, "id")).at("ids");
        for (const Spec& id : ids.as_array()) side->push_back(counted(id));
      }
    } else if (!spec.is_null() && type != "ByteLevel") {
      unsupported("post-processor", type);
    }
  }

  Source source;
  AddedTokens added_as_written, added_after_normalizing;
  Normalizer normalize;
  Splitter split;
  std::unique_ptr<const Subwords> subwords;
  Tokens opening, closing;
  size_t id_count = 0;
};

Tokenizer::Tokenizer(const ModelFiles& files) try : parts_(std::make_unique<Parts>(files)) {
} catch (const boost::system::system_error& error) {
  throw UsageError("the tokenizer files of {} are malformed: {}. Download or save them again.",
                   files.name(), error.code().message());
} catch (const std::logic_error& error) {
  throw UsageError("the tokenizer of {} cannot be used: {}.", files.name(), error.what());
}

Tokenizer::~Tokenizer() = default;

Tokens Tokenizer::encode(std::string_view text, size_t max_length) const {
  const Parts& parts = *parts_;
  Tokens tokens = parts.opening;
  const WordSink take_word = [&](std::string_view word) {
    parts.subwords->append(word, tokens);
    return tokens.size() < max_length;
  };
  parts.added_as_written.split(valid_utf8(text), tokens, [&](std::string_view written) {
    return parts.added_after_normalizing.split(
        parts.normalize(written), tokens,
        [&](std::string_view normal) { return parts.split(normal, take_word); });
  });
  tokens.append_range(parts.closing);
  return shortened(std::move(tokens), max_length);
}

Tokens Tokenizer::shortened(Tokens tokens, size_t max_length) const {
  const auto excess = std::ssize(tokens) - static_cast<ptrdiff_t>(std::clamp(
                                               max_length, special_count(), tokens.size()));
  const auto end = tokens.end() - std::ssize(parts_->closing);
  tokens.erase(end - excess, end);
  tokens.shrink_to_fit();
  return tokens;
}

size_t Tokenizer::special_count() const { return parts_->opening.size() + parts_->closing.size(); }

size_t Tokenizer::id_count() const { return parts_->id_count; }

size_t Tokenizer::model_max_length() const {
  const Spec& length = field(parts_->source.settings, "model_max_length");
  return length.is_int64() && length.get_int64() > 0 ? length.get_int64() : SIZE_MAX;
}

void Tokenizer::save(const std::filesystem::path& folder, size_t max_length) const {
  parts_->source.save(folder, max_length);
}

}  // namespace leanwatt::models

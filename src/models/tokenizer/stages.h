#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "models/tokenizer/spec.h"
#include "models/tokenizer/tokenizer.h"

// The stages that a text passes through, in order, each made from its part of tokenizer.json. They
// keep no reference to that, and several threads may call them.

namespace leanwatt::models::tokenizer {

using Normalizer = std::function<std::string(std::string_view)>;
Normalizer make_normalizer(const Spec& spec);
/// SentencePiece's table of replacements, in base64.
Normalizer make_charsmap(std::string_view base64);

/// Takes a word, and says whether it wants more.
using WordSink = std::function<bool(std::string_view)>;
/// Hands a text's words to the sink, and says whether that wants more.
using Splitter = std::function<bool(std::string_view, const WordSink&)>;
Splitter make_splitter(const Spec& spec);

/// Cuts words into the pieces of a vocabulary.
class Subwords {
 public:
  virtual ~Subwords() = default;
  virtual void append(std::string_view word, Tokens& tokens) const = 0;
  [[nodiscard]] virtual size_t id_count() const = 0;
};
std::unique_ptr<const Subwords> make_subwords(const Spec& spec);

}  // namespace leanwatt::models::tokenizer

#pragma once

#include <span>
#include <vector>

#include "models/common/schedule.h"
#include "models/encoder/config.h"
#include "models/encoder/kernels/dropout.h"
#include "models/tokenizer/tokenizer.h"

namespace leanwatt::models::encoder {

/// Texts that go through the encoder together. Their tokens lie end to end, without padding.
struct Pass {
  Pass(const Config& config, std::span<const Tokens> texts, const Batch& chosen);

  [[nodiscard]] int64_t texts() const { return std::ssize(starts) - 1; }
  [[nodiscard]] std::span<const int64_t> firsts() const {
    return {starts.begin(), starts.end() - 1};
  }

  std::vector<int64_t> ids, positions;
  /// Where each text starts, and then the number of tokens.
  std::vector<int64_t> starts{0};
  /// Whether only the first token of each text is wanted. The last layer then skips the others.
  bool first_only = true;
  Dropout dropout;
};

/// `chosen`, longest first, in parts of about equal size. A part has about `tokens` tokens at most,
/// unless it is one text.
std::vector<Batch> split_by_tokens(std::span<const Tokens> texts, Batch chosen, size_t tokens);

/// On all threads.
std::vector<Tokens> encode_all(const Tokenizer& tokenizer, std::span<const std::string> texts,
                               size_t max_length);

}  // namespace leanwatt::models::encoder

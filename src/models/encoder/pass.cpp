#include "models/encoder/pass.h"

#include <algorithm>

#include "models/common/parallel.h"

namespace leanwatt::models::encoder {

Pass::Pass(const Config& config, std::span<const Tokens> texts, const Batch& chosen) {
  for (const size_t index : chosen) {
    for (int64_t next = config.first_position; const int32_t id : texts[index]) {
      ids.push_back(id);
      positions.push_back(id == config.padding_id ? id : next++);
    }
    starts.push_back(std::ssize(ids));
  }
}

std::vector<Batch> split_by_tokens(std::span<const Tokens> texts, Batch chosen, size_t tokens) {
  const auto length = [&](size_t index) { return texts[index].size(); };
  std::ranges::stable_sort(chosen, std::greater{}, length);
  size_t total = 0;
  for (const size_t index : chosen) total += length(index);
  std::vector<Batch> parts(total / tokens + 1);
  for (size_t before = 0; const size_t index : chosen) {
    parts[(before + length(index) / 2) * parts.size() / total].push_back(index);
    before += length(index);
  }
  std::erase(parts, Batch{});
  return parts;
}

std::vector<Tokens> encode_all(const Tokenizer& tokenizer, std::span<const std::string> texts,
                               size_t max_length) {
  constexpr int64_t work_a_text = 1000;
  std::vector<Tokens> all(texts.size());
  for_ranges(std::ssize(texts), work_a_text, [&](int64_t first, int64_t end) {
    for (int64_t i = first; i < end; ++i) all[i] = tokenizer.encode(texts[i], max_length);
  });
  return all;
}

}  // namespace leanwatt::models::encoder

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "models/hub/hub.h"

namespace leanwatt::models {

using Tokens = std::vector<int32_t>;

/// A model's WordPiece, byte-level BPE or Unigram tokenizer, which gives the ids that Hugging
/// Face's gives. Safe to use from several threads.
class Tokenizer {
 public:
  /// Reads tokenizer.json, or else vocab.txt, or else vocab.json and merges.txt. Throws UsageError.
  explicit Tokenizer(const ModelFiles& files);
  ~Tokenizer();

  /// The ids of `text` between the model's special tokens, cut to at most `max_length` in all.
  /// Bytes that are not UTF-8 count as U+FFFD.
  [[nodiscard]] Tokens encode(std::string_view text, size_t max_length) const;
  /// What encode() gives for the same text with a smaller `max_length`.
  [[nodiscard]] Tokens shortened(Tokens tokens, size_t max_length) const;

  /// How many ids an empty text has: at least one.
  [[nodiscard]] size_t special_count() const;
  /// One more than the largest id.
  [[nodiscard]] size_t id_count() const;
  /// The length that the model is meant for, or SIZE_MAX if its files name none.
  [[nodiscard]] size_t model_max_length() const;

  /// Writes its files into `folder`, such that transformers too cuts texts at `max_length`.
  void save(const std::filesystem::path& folder, size_t max_length) const;

 private:
  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace leanwatt::models

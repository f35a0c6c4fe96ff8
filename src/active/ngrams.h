#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace leanwatt::active {

/// One of a text's words, stems or pairs of words.
struct Term {
  static constexpr uint32_t ids = 1U << 20U;

  /// A hash below `ids`.
  uint32_t id;
  float weight;
};

/// Turns texts into terms, weighted by how rare they are among the texts that it has counted.
class Ngrams {
 public:
  /// More would change the weights little.
  static constexpr size_t most_counted = 20'000;
  /// The rest of a longer text is not read.
  static constexpr size_t most_words = 1000;

  /// Does nothing past `most_counted` texts.
  void count(std::string_view text);
  [[nodiscard]] size_t counted() const { return counted_; }

  /// Each term once. The squares of the weights sum to 1.
  [[nodiscard]] std::vector<Term> terms(std::string_view text) const;

  /// The share of the counted texts that have this term.
  [[nodiscard]] double share(uint32_t id) const;

 private:
  std::vector<uint16_t> texts_with_ = std::vector<uint16_t>(Term::ids);
  size_t counted_ = 0;
};

}  // namespace leanwatt::active

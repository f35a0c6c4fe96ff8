#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <string>
#include <vector>

#include "active/ngrams.h"

namespace leanwatt::active {

/// What a cheap model sees of a text.
struct Features {
  std::span<const Term> terms;
  /// Empty if the text has not been embedded.
  std::span<const float> vector;
};

/// The texts to choose from. An item is a text's position. Use from one thread at a time.
class Pool {
 public:
  explicit Pool(std::vector<std::string> texts);

  /// Gives the new item.
  size_t add(std::string text);

  [[nodiscard]] size_t size() const { return texts_.size(); }
  [[nodiscard]] const std::string& text(size_t item) const { return texts_[item]; }
  [[nodiscard]] bool is_blank(size_t item) const { return entries_[item].blank; }
  /// The first copy of this text. Copies differ at most in letter case and spacing.
  [[nodiscard]] size_t original(size_t item) const { return entries_[item].original; }
  /// The first text that differs from this one at most in punctuation too.
  [[nodiscard]] size_t look_alike(size_t item) const { return entries_[item].look_alike; }

  /// Gives a text and its copies an embedding. All must have one length.
  void embed(size_t item, std::span<const float> vector);
  /// 0 while no text has an embedding.
  [[nodiscard]] size_t dimensions() const { return dimensions_; }

  /// Worked out on first use. Valid until add() or embed().
  Features features(size_t item);
  [[nodiscard]] const Ngrams& ngrams() const { return ngrams_; }

 private:
  struct Entry {
    uint32_t original;
    uint32_t look_alike;
    bool blank;
    std::vector<Term> terms;
    std::vector<float> vector;
  };

  void enter(size_t item);

  std::vector<std::string> texts_;
  std::vector<Entry> entries_;
  boost::unordered_flat_map<uint64_t, uint32_t> originals_;
  boost::unordered_flat_map<uint64_t, uint32_t> looks_;
  Ngrams ngrams_;
  size_t dimensions_ = 0;
};

}  // namespace leanwatt::active

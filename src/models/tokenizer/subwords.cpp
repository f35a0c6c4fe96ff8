#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory_resource>
#include <queue>

#include "models/tokenizer/stages.h"
#include "models/tokenizer/unicode.h"

namespace leanwatt::models::tokenizer {
namespace {

constexpr int32_t none = -1;

/// The pieces and their ids, which all three kinds have.
class Vocabulary : public Subwords {
 public:
  [[nodiscard]] size_t id_count() const override { return id_count_; }

 protected:
  explicit Vocabulary(const Spec& pieces) {
    if (const auto* scored = pieces.if_array()) {
      ids_.reserve(scored->size());
      for (int32_t id = 0; const Spec& entry : *scored) add(entry.at(0).as_string(), id++);
    } else {
      ids_.reserve(pieces.as_object().size());
      for (const auto& entry : pieces.as_object()) add(entry.key(), token_id(entry.value()));
    }
  }

  [[nodiscard]] int32_t find(std::string_view piece) const {
    const auto found = ids_.find(piece);
    return found == ids_.end() ? none : found->second;
  }

  [[nodiscard]] int32_t require(std::string_view piece) const {
    const int32_t id = find(piece);
    if (id == none) throw std::invalid_argument(fmt::format("its vocabulary lacks '{}'", piece));
    return id;
  }

  /// The bytes of the longest piece.
  size_t longest_ = 0;

 private:
  void add(std::string_view piece, int32_t id) {
    auto* kept = static_cast<char*>(letters_.allocate(piece.size() + 1, 1));
    ids_.insert_or_assign(std::string_view(kept, piece.copy(kept, piece.size())), id);
    longest_ = std::max(longest_, piece.size());
    id_count_ = std::max(id_count_, static_cast<size_t>(id) + 1);
  }

  std::pmr::monotonic_buffer_resource letters_;
  boost::unordered_flat_map<std::string_view, int32_t> ids_;
  size_t id_count_ = 0;
};

/// Takes the longest piece that fits, again and again. A word that cannot be finished is unknown.
class WordPiece final : public Vocabulary {
 public:
  explicit WordPiece(const Spec& spec)
      : Vocabulary(spec.at("vocab")),
        prefix_(text(spec, "continuing_subword_prefix", "##")),
        unknown_(require(text(spec, "unk_token", "[UNK]"))) {
    const Spec& limit = field(spec, "max_input_chars_per_word");
    if (!limit.is_null()) most_characters_ = limit.to_number<int64_t>();
  }

  void append(std::string_view word, Tokens& tokens) const override {
    const size_t first = tokens.size();
    bool known = std::ssize(word) <= most_characters_ ||
                 std::ranges::count_if(word, std::not_fn(is_continuation)) <= most_characters_;
    std::string piece;
    for (size_t lead = 0; known && !word.empty(); lead = prefix_.size()) {
      size_t size = std::min(word.size(), longest_);
      piece.assign(prefix_, 0, lead).append(word, 0, size);
      int32_t id = none;
      while (size > 0 && (id = find({piece.data(), lead + size})) == none) --size;
      known = id != none;
      tokens.push_back(id);
      word.remove_prefix(size);
    }
    if (known) return;
    tokens.resize(first);
    tokens.push_back(unknown_);
  }

 private:
  std::string prefix_;
  int32_t unknown_;
  int64_t most_characters_ = 100;
};

/// Starts from characters, and joins the neighbours whose merge comes first in the list.
class BytePairs final : public Vocabulary {
 public:
  explicit BytePairs(const Spec& spec) : Vocabulary(spec.at("vocab")) {
    for (const char* key : {"continuing_subword_prefix", "end_of_word_suffix"}) {
      if (!text(spec, key).empty()) unsupported("BPE setting", key);
    }
    for (const char* key : {"fuse_unk", "ignore_merges"}) {
      if (flag(spec, key, false)) unsupported("BPE setting", key);
    }
    if (field(spec, "unk_token").is_string()) unknown_ = find(text(spec, "unk_token"));
    const auto& listed = spec.at("merges").as_array();
    merges_.reserve(listed.size());
    for (int32_t rank = 0; const Spec& merge : listed) {
      const auto [left, right] = halves(merge);
      merges_[{require(left), require(right)}] = {rank++, require(std::string(left).append(right))};
    }
  }

  void append(std::string_view word, Tokens& tokens) const override {
    struct Symbol {
      int32_t id, before, after;
    };
    thread_local std::vector<Symbol> symbols;
    symbols.clear();
    for (size_t at = 0; at < word.size(); at += character_size(word[at])) {
      const int32_t id = find(word.substr(at, character_size(word[at])));
      const auto here = static_cast<int32_t>(symbols.size());
      if (id != none || unknown_ != none) {
        symbols.push_back({id != none ? id : unknown_, here - 1, here + 1});
      }
    }
    if (symbols.empty()) return;
    symbols.back().after = none;

    using Candidate = std::pair<int32_t, int32_t>;  // a rank, and where
    thread_local std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    const auto merge_at = [&](int32_t at) -> const Merge* {
      if (at == none || symbols[at].after == none) return nullptr;
      const auto found = merges_.find({symbols[at].id, symbols[symbols[at].after].id});
      return found == merges_.end() ? nullptr : &found->second;
    };
    const auto consider = [&](int32_t at) {
      if (const Merge* merge = merge_at(at)) queue.emplace(merge->rank, at);
    };
    for (int32_t at = 0; at < std::ssize(symbols); ++at) consider(at);
    while (!queue.empty()) {
      const auto [rank, at] = queue.top();
      queue.pop();
      const Merge* merge = merge_at(at);
      if (merge == nullptr || merge->rank != rank) continue;
      Symbol& left = symbols[at];
      left.id = merge->id;
      left.after = std::exchange(symbols[left.after].after, none);
      if (left.after != none) symbols[left.after].before = at;
      consider(left.before);
      consider(at);
    }
    for (int32_t at = 0; at != none; at = symbols[at].after) tokens.push_back(symbols[at].id);
  }

 private:
  struct Merge {
    int32_t rank, id;
  };

  /// A merge is written as ["a", "b"] or as "a b".
  static std::pair<std::string_view, std::string_view> halves(const Spec& merge) {
    if (merge.is_array()) return {merge.at(0).as_string(), merge.at(1).as_string()};
    const std::string_view both = merge.as_string();
    return {both.substr(0, both.find(' ')), both.substr(both.find(' ') + 1)};
  }

  boost::unordered_flat_map<std::pair<int32_t, int32_t>, Merge> merges_;
  int32_t unknown_ = none;
};

/// Finds the pieces whose log probabilities have the largest sum (Viterbi).
class Unigram final : public Vocabulary {
 public:
  explicit Unigram(const Spec& spec)
      : Vocabulary(spec.at("vocab")), unknown_(token_id(spec.at("unk_id"))) {
    const auto& pieces = spec.at("vocab").as_array();
    if (unknown_ >= std::ssize(pieces)) throw std::out_of_range("its unk_id is no token's id");
    scores_.reserve(pieces.size());
    for (const Spec& entry : pieces) scores_.push_back(entry.at(1).to_number<double>());
    constexpr double sentencepiece_penalty = 10;
    unknown_score_ = std::ranges::min(scores_) - sentencepiece_penalty;
  }

  void append(std::string_view word, Tokens& tokens) const override {
    struct Path {
      double score = 0;
      size_t from = 0;
      int32_t id = none;
    };
    thread_local std::vector<Path> best;  // by the byte at which it ends
    best.assign(word.size() + 1, {});
    for (size_t from = 0; from < word.size(); from += character_size(word[from])) {
      const auto offer = [&](size_t to, int32_t id, double score) {
        score += best[from].score;
        if (best[to].id == none || score > best[to].score) best[to] = {score, from, id};
      };
      size_t characters = 0;
      for (size_t to = from; to < word.size() && (to == from || to - from < longest_);) {
        to += character_size(word[to]);
        const int32_t id = find(word.substr(from, to - from));
        if (id != none) offer(to, id, scores_[id]);
        if (++characters == 1 && id == none) offer(to, unknown_, unknown_score_);
      }
    }
    const auto first = std::ssize(tokens);
    for (size_t to = word.size(); to > 0; to = best[to].from) {
      const bool fused =
          best[to].id == unknown_ && std::ssize(tokens) > first && tokens.back() == unknown_;
      if (!fused) tokens.push_back(best[to].id);
    }
    std::reverse(tokens.begin() + first, tokens.end());
  }

 private:
  std::vector<double> scores_;
  int32_t unknown_;
  double unknown_score_ = 0;
};

}  // namespace

std::unique_ptr<const Subwords> make_subwords(const Spec& spec) {
  if (flag(spec, "byte_fallback", false)) unsupported("setting", "byte_fallback");
  // Early files name no type.
  const auto* implied = spec.at("vocab").is_array()       ? "Unigram"
                        : field(spec, "merges").is_null() ? "WordPiece"
                                                          : "BPE";
  const auto type = text(spec, "type", implied);
  if (type == "WordPiece") return std::make_unique<WordPiece>(spec);
  if (type == "BPE") return std::make_unique<BytePairs>(spec);
  if (type == "Unigram") return std::make_unique<Unigram>(spec);
  unsupported("model", type);
}

}  // namespace leanwatt::models::tokenizer

#pragma once

#include <optional>

#include "active/batch.h"
#include "active/learner.h"
#include "active/strategy.h"

namespace leanwatt::active {

/// Keeps the labels, and chooses which texts to label next. Copies of a text are one item to it.
/// It refits its learner only when it needs to. Use from one thread at a time.
class Selector {
 public:
  struct Options {
    Strategy strategy = Strategy::diverse;
    /// The most texts that the learner scores for one batch. They are drawn anew each time. By
    /// default 10,000, or as many as make 2.5 MB.
    std::optional<size_t> scan;
    /// Whether half of those are the most uncertain of the time before.
    bool remembers = true;
    uint64_t seed = 0;
  };

  /// `pool` and `learner` must outlive it. `classes` may be 0 if they are not known.
  Selector(Pool& pool, Learner& learner, size_t classes, Options options);

  /// Up to `count` texts that it has never given, the most useful first. Fewer only if no more are
  /// left. A look-alike of an earlier text comes last of all. Throws what the learner throws, and
  /// then gives nothing away.
  std::vector<size_t> query(size_t count);
  /// The same, but at random.
  std::vector<size_t> draw(size_t count);
  /// For a stream: those of the newly come `items` that are worth a label, so that about `share` of
  /// all that come are.
  std::vector<size_t> sift(std::span<const size_t> items, double share);

  /// Sets or corrects a label. A label past the last class adds classes.
  void teach(size_t item, int label);
  /// It has no label, and is not given again.
  void skip(size_t item);
  /// It has no label, and may be given again.
  void forget(size_t item);
  void set_classes(size_t count);

  /// The distinct texts in a random order. Embed them in this order.
  const std::vector<size_t>& order();
  /// Queries choose from the first `count` of order() alone, as long as those are enough.
  void set_reach(size_t count) { reach_ = count; }
  /// Call it when labelled texts have got embeddings.
  void refit() { fitted_ = 0; }

  [[nodiscard]] size_t classes() const { return counts_.size(); }
  /// How many labels each class has.
  [[nodiscard]] const std::vector<size_t>& counts() const { return counts_; }
  /// In the order in which they were taught.
  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }
  [[nodiscard]] std::optional<int> label(size_t item) const;
  /// Whether two classes have a label, which a learner needs.
  [[nodiscard]] bool can_learn() const;

  /// Brings the learner up to date. Throws UsageError unless can_learn().
  void fit();
  /// What the learner, brought up to date, makes of each item.
  std::vector<Doubt> doubts(std::span<const size_t> items);

 private:
  /// Other states are labels.
  static constexpr int untouched = -1;
  static constexpr int given = -2;

  void catch_up();
  void set_state(size_t item, int state);
  [[nodiscard]] bool is_fresh(size_t item) const;
  /// Up to `count` fresh items within `reach`, at random, and none of them in `beside`.
  std::vector<size_t> sample(size_t count, size_t reach, std::span<const size_t> beside = {});
  /// As doubts(), with the learner as it is.
  std::vector<Doubt> score(std::span<const size_t> items);
  std::vector<Doubt> rank(size_t count);
  /// Marks `items` as given, and adds them to `batch` until it has `count`.
  void give(std::span<const size_t> items, size_t count, std::vector<size_t>& batch);
  void explore(size_t count, std::vector<size_t>& batch);
  void exploit(std::vector<Doubt> ranked, size_t count, std::vector<size_t>& batch);
  void fill(size_t count, std::vector<size_t>& batch);

  Pool* pool_;
  Learner* learner_;
  Options options_;
  std::vector<size_t> order_;
  size_t reach_ = SIZE_MAX;
  /// By original.
  std::vector<int> states_;
  /// By look-alike: how many of them are not untouched.
  std::vector<uint32_t> touched_;
  std::vector<size_t> history_;
  std::vector<Example> examples_;
  std::vector<size_t> counts_;
  /// The learner knows this many examples, which are the first. 0 if it is of no use any more.
  size_t fitted_ = 0;
  std::vector<size_t> remembered_;
  /// Of a stream: the latest uncertainties, and how many labels it is owed.
  std::vector<float> recent_;
  double owed_ = 0;
};

}  // namespace leanwatt::active

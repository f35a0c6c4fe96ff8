#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "core/random.h"
#include "jobs/labelling/project.h"

namespace leanwatt::jobs::labelling {

/// Decides who sees which text next. Each open page is a seat with a hand of texts, which no other
/// seat gets. It never waits for a model. Use from one thread at a time.
class Dealer {
 public:
  static constexpr size_t hand_size = 3;

  /// `project` must outlive it.
  explicit Dealer(const Project& project);

  /// The seat's hand, topped up. `held` is what the page has, perhaps from before a restart.
  /// Shorter than `hand_size` only when no more is left for this person.
  std::vector<size_t> deal(const std::string& seat, const std::string& person,
                           std::span<const size_t> held);
  /// How `text` came to `person`, who has answered it in the queue.
  [[nodiscard]] Choice choice(size_t text, const std::string& person) const;

  /// Replaces the model's choices, the most useful first.
  void restock(std::span<const size_t> chosen) { stock_.assign_range(chosen); }
  [[nodiscard]] size_t stock() const { return stock_.size(); }
  /// The texts in all hands.
  [[nodiscard]] std::vector<size_t> dealt() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Seat {
    std::string person;
    std::vector<size_t> hand;
    Clock::time_point seen;
  };

  [[nodiscard]] bool awaits_second(size_t text, const std::string& person) const;
  /// Whether `person` may be given it, if nobody holds it.
  [[nodiscard]] bool suits(size_t text, const std::string& person) const;
  [[nodiscard]] bool is_held(size_t text) const;
  std::optional<size_t> next(const std::string& person, bool hurries_audit);
  /// Takes a text from a page that seems to be closed, once there is no other.
  std::optional<size_t> reclaim(const Seat& taker);

  const Project* project_;
  Random random_;
  std::map<std::string, Seat> seats_;
  std::deque<size_t> stock_;
  std::set<size_t> stand_ins_;
};

}  // namespace leanwatt::jobs::labelling

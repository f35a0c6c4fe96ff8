#include "jobs/labelling/dealer.h"

#include <algorithm>
#include <ranges>

#include "stats/audit.h"

namespace leanwatt::jobs::labelling {

using namespace std::chrono_literals;

Dealer::Dealer(const Project& project)
    : project_(&project), random_(project.seed(), project.labels().book.answered().size()) {}

bool Dealer::awaits_second(size_t text, const std::string& person) const {
  const Sheet* sheet = project_->labels().book.find(text);
  if (sheet == nullptr || sheet->answers.size() != 1 || sheet->ruling) return false;
  const Sheet::Answer& first = sheet->answers.front();
  return first.blind && first.person != person &&
         Random(~project_->seed(), project_->corpus()[text].id).uniform() <
             project_->options().overlap;
}

bool Dealer::suits(size_t text, const std::string& person) const {
  return project_->labels().book.find(text) == nullptr || awaits_second(text, person);
}

bool Dealer::is_held(size_t text) const {
  return std::ranges::any_of(seats_ | std::views::values, [&](const Seat& seat) {
    return std::ranges::contains(seat.hand, text);
  });
}

std::vector<size_t> Dealer::dealt() const {
  std::vector<size_t> texts;
  for (const Seat& seat : seats_ | std::views::values) texts.append_range(seat.hand);
  return texts;
}

Choice Dealer::choice(size_t text, const std::string& person) const {
  if (const Sheet* sheet = project_->labels().book.find(text)) {
    if (!sheet->answers.empty()) {
      return sheet->answers.front().person == person ? sheet->choice : Choice::overlap;
    }
    if (!sheet->in_file.empty()) return Choice::search;
  }
  if (project_->audit().is_reserved(text)) return Choice::audit;
  return stand_ins_.contains(text) ? Choice::random : Choice::active;
}

std::optional<size_t> Dealer::next(const std::string& person, bool hurries_audit) {
  const Audit& audit = project_->audit();
  const auto is_free = [&](size_t text) { return suits(text, person) && !is_held(text); };
  const auto first = [&](auto&& texts, auto&& fits) -> std::optional<size_t> {
    const auto found = std::ranges::find_if(texts, fits);
    return found == std::ranges::end(texts) ? std::nullopt : std::optional(*found);
  };
  const auto is_new = [&](size_t text) {
    return project_->labels().book.find(text) == nullptr && !is_held(text);
  };
  const auto second = [&]() -> std::optional<size_t> {
    if (project_->options().overlap == 0) return std::nullopt;
    return first(project_->labels().book.answered(), is_free);
  };
  const auto audited = [&] { return first(audit.reserved(), is_new); };

  if (random_.uniform() < 0.5) {
    if (const auto text = second()) return text;
  }
  if (random_.uniform() < Audit::share * (hurries_audit ? 2 : 1)) {
    if (const auto text = audited()) return text;
  }
  while (!stock_.empty()) {
    const size_t text = stock_.front();
    stock_.pop_front();
    if (!is_new(text)) continue;
    stand_ins_.erase(text);
    return text;
  }
  if (const auto text = first(audit.unreserved(), is_new)) {
    stand_ins_.insert(*text);
    return text;
  }
  return audited().or_else(second);
}

std::optional<size_t> Dealer::reclaim(const Seat& taker) {
  for (Seat& seat : seats_ | std::views::values) {
    const bool is_gone = seat.person == taker.person || taker.seen - seat.seen > 1min;
    if (&seat == &taker || !is_gone) continue;
    for (const size_t text : seat.hand | std::views::reverse) {
      if (!suits(text, taker.person)) continue;
      std::erase(seat.hand, text);
      return text;
    }
  }
  return std::nullopt;
}

std::vector<size_t> Dealer::deal(const std::string& seat, const std::string& person,
                                 std::span<const size_t> held) {
  const auto now = Clock::now();
  std::erase_if(seats_, [&](const auto& entry) { return now - entry.second.seen > 15min; });
  Seat& own = seats_[seat];
  std::vector<size_t> wanted(held.begin(), held.end());
  wanted.append_range(own.hand);
  own = {person, {}, now};
  for (const size_t text : wanted) {
    // Undoing puts texts back, so a hand may be longer for a while.
    if (own.hand.size() < 10 * hand_size && suits(text, person) && !is_held(text)) {
      own.hand.push_back(text);
    }
  }
  const auto& [classes, book] = project_->labels();
  const size_t offered = std::ranges::count(classes.all(), false, &ClassList::Class::removed);
  const bool hurries_audit = project_->audit().audited(book) < stats::fewest_verdicts(offered);
  while (own.hand.size() < hand_size) {
    auto text = next(person, hurries_audit);
    if (!text && own.hand.empty()) text = reclaim(own);
    if (!text) break;
    own.hand.push_back(*text);
  }
  return own.hand;
}

}  // namespace leanwatt::jobs::labelling

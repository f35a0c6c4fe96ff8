#include "jobs/labelling/book.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/random.h"
#include "data/unicode.h"

namespace leanwatt::jobs::labelling {
namespace {

constexpr std::array<std::string_view, 6> choices = {"file",  "active",  "random",
                                                     "audit", "overlap", "search"};
constexpr std::array<std::string_view, 4> actions = {"label", "skip", "undo", "settle"};

size_t position(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw UsageError("{} is not one of {}.", data::excerpt(name), fmt::join(names, ", "));
}

}  // namespace

std::string_view to_string(Choice choice) { return choices[static_cast<size_t>(choice)]; }
std::string_view to_string(Action action) { return actions[static_cast<size_t>(action)]; }
Choice parse_choice(std::string_view name) { return static_cast<Choice>(position(choices, name)); }
Action parse_action(std::string_view name) { return static_cast<Action>(position(actions, name)); }

const Sheet::Answer* Sheet::answer_of(std::string_view person) const {
  const auto found = std::ranges::find(answers, person, &Answer::person);
  return found == answers.end() ? nullptr : &*found;
}

std::vector<int> Sheet::labels() const {
  if (ruling) return {*ruling->label};
  std::vector<int> given;
  for (const Answer& answer : answers) {
    if (answer.label && !std::ranges::contains(given, answer.label)) given.push_back(*answer.label);
  }
  return given.empty() ? in_file : given;
}

std::optional<int> Sheet::label() const {
  const std::vector<int> given = labels();
  return given.size() == 1 ? std::optional(given[0]) : std::nullopt;
}

Book::Book(const Corpus& corpus) {
  for (size_t text = 0; text < corpus.size(); ++text) {
    if (corpus[text].labels.empty()) continue;
    sheets_.emplace_hint(sheets_.end(), text, Sheet{corpus[text].labels});
    from_file_.push_back(text);
  }
  std::ranges::sort(from_file_, {}, [&](size_t text) { return corpus[text].id; });
  Random(0).shuffle(from_file_);
}

void Book::apply(const Entry& entry) {
  if (!seen_.insert(entry.request).second) return;
  const std::string& person =
      people_.try_emplace(data::fold(entry.person), entry.person).first->second;
  Sheet& sheet = sheets_[entry.text];
  const auto is_answered = [&] { return !sheet.answers.empty() || sheet.ruling; };
  const bool was_answered = is_answered();
  if (!was_answered) sheet.choice = entry.choice;

  const auto own = std::ranges::find(sheet.answers, person, &Sheet::Answer::person);
  Sheet::Answer answer{person, entry.label, std::nullopt, entry.step, entry.time};
  if (entry.action == Action::undo) {
    if (own != sheet.answers.end()) sheet.answers.erase(own);
  } else if (entry.action == Action::settle) {
    sheet.ruling = answer;
  } else if (own == sheet.answers.end()) {
    if (entry.choice != Choice::search) answer.blind = entry.label;
    sheet.answers.push_back(answer);
  } else {
    own->label = entry.label;
    // Correcting a settled text settles it anew.
    if (sheet.ruling && entry.label) sheet.ruling = answer;
  }

  if (is_answered() && !was_answered) answered_.push_back(entry.text);
  if (is_answered()) return;
  std::erase(answered_, entry.text);
  sheet.choice = Choice::file;
  if (sheet.in_file.empty()) sheets_.erase(entry.text);
}

const Sheet* Book::find(size_t text) const {
  const auto found = sheets_.find(text);
  return found == sheets_.end() ? nullptr : &found->second;
}

std::string Book::known_as(const std::string& name) const {
  const auto found = people_.find(data::fold(name));
  return found == people_.end() ? name : found->second;
}

std::vector<active::Example> Book::training() const {
  std::vector<active::Example> examples;
  const auto add = [&](size_t text, const Sheet& sheet) {
    const auto label = sheet.label();
    if (label && sheet.choice != Choice::audit) examples.push_back({text, *label});
  };
  for (const size_t text : from_file_) {
    const Sheet& sheet = sheets_.at(text);
    if (sheet.answers.empty() && !sheet.ruling) add(text, sheet);
  }
  for (const size_t text : answered_) add(text, sheets_.at(text));
  return examples;
}

}  // namespace leanwatt::jobs::labelling

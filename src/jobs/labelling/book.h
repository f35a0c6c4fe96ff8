#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "active/learner.h"
#include "core/units.h"
#include "jobs/labelling/corpus.h"

namespace leanwatt::jobs::labelling {

/// How a text came before a person. `random` stands in while the model has chosen none.
enum class Choice { file, active, random, audit, overlap, search };
/// `label` also corrects, `undo` takes a person's answer back, and `settle` ends a disagreement.
enum class Action { label, skip, undo, settle };

std::string_view to_string(Choice choice);
std::string_view to_string(Action action);
/// These two throw UsageError.
Choice parse_choice(std::string_view name);
Action parse_action(std::string_view name);

/// One thing that a person did.
struct Entry {
  /// Made up by the page, so that an entry that is sent twice counts once.
  std::string request;
  /// Counts up through a labelling.
  int64_t step = 0;
  /// Since 1970.
  Seconds time;
  std::string person;
  Action action = Action::label;
  size_t text = 0;
  /// For `label` and `settle`.
  std::optional<int> label;
  Choice choice = Choice::active;
};

/// What is known of one text.
struct Sheet {
  struct Answer {
    std::string person;
    /// Empty for a skip.
    std::optional<int> label;
    /// As it was first given in the queue, before any other person's could be seen.
    std::optional<int> blind;
    int64_t step = 0;
    Seconds time;
  };

  std::vector<int> in_file;
  /// One a person, the earliest first.
  std::vector<Answer> answers;
  std::optional<Answer> ruling;
  /// Of the first answer.
  Choice choice = Choice::file;

  [[nodiscard]] const Answer* answer_of(std::string_view person) const;
  /// The different classes in force. A ruling overrides people, and people override the file.
  [[nodiscard]] std::vector<int> labels() const;
  /// Empty while it is skipped or disputed.
  [[nodiscard]] std::optional<int> label() const;
  [[nodiscard]] bool is_disputed() const { return labels().size() > 1; }
};

/// The labels of a corpus, as its file and all entries so far leave them.
class Book {
 public:
  explicit Book(const Corpus& corpus);

  /// A request that it has seen changes nothing.
  void apply(const Entry& entry);
  [[nodiscard]] bool has_seen(const std::string& request) const { return seen_.contains(request); }

  /// Null for a text that is still open.
  [[nodiscard]] const Sheet* find(size_t text) const;
  [[nodiscard]] const std::map<size_t, Sheet>& sheets() const { return sheets_; }
  /// The texts that a person has answered, in the order in which that first happened.
  [[nodiscard]] const std::vector<size_t>& answered() const { return answered_; }
  /// `name` as that person first spelt it.
  [[nodiscard]] std::string known_as(const std::string& name) const;

  /// What a model may learn from, so neither audit texts nor disagreements: first the file's
  /// labels, in a random order, then people's as they came.
  [[nodiscard]] std::vector<active::Example> training() const;

 private:
  std::map<size_t, Sheet> sheets_;
  std::vector<size_t> from_file_;
  std::vector<size_t> answered_;
  std::unordered_set<std::string> seen_;
  /// By folded name.
  std::map<std::string, std::string> people_;
};

}  // namespace leanwatt::jobs::labelling

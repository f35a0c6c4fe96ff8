#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leanwatt::jobs::labelling {

/// `name` without outer spaces. Throws UsageError unless it can name `what`, such as "a class".
std::string checked_name(std::string_view name, std::string_view what);

/// The classes of a labelling. A class keeps its number, and answers to every name that it has
/// had, so labels in the ledger and in the file outlast a new name. Changes throw UsageError.
class ClassList {
 public:
  static constexpr size_t most = 1000;

  struct Class {
    std::string name;
    std::vector<std::string> earlier;
    /// It had no labels, and is no longer offered.
    bool removed = false;
  };

  explicit ClassList(std::vector<Class> classes = {});

  [[nodiscard]] const std::vector<Class>& all() const { return classes_; }
  [[nodiscard]] size_t size() const { return classes_.size(); }
  [[nodiscard]] const std::string& name(int number) const { return classes_[number].name; }
  [[nodiscard]] std::optional<int> find(std::string_view name) const;
  /// The same, or UsageError if no class on offer has that name.
  [[nodiscard]] int require(std::string_view name) const;

  /// The class of a label that exists: a new or removed one is offered from now on.
  int admit(std::string_view name);
  /// The same for a name that was typed, which must not be the earlier name of a class.
  void add(std::string_view name);
  void rename(int number, std::string_view name);
  void remove(int number) { classes_[number].removed = true; }

 private:
  std::vector<Class> classes_;
  /// By data::class_key.
  std::map<std::string, int> numbers_;
};

}  // namespace leanwatt::jobs::labelling

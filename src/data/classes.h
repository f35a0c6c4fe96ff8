#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace leanwatt::data {

inline constexpr size_t max_classes = 10'000;

/// Equal for the labels of one class: they may differ in letter case, outer spaces, how accents are
/// stored, and as "1" differs from "1.0".
std::string class_key(std::string_view label);

struct Class {
  /// Its most common spelling.
  std::string name;
  size_t count = 0;
};

/// Gathers labels into classes.
class ClassCounter {
 public:
  /// False, and not counted, if there would be more than `max_classes` classes.
  [[nodiscard]] bool add(std::string_view label, size_t times = 1);
  /// Numbers first, by value, then names alphabetically, whatever order the labels came in.
  [[nodiscard]] std::vector<Class> classes() const;

 private:
  /// By key, the count of each spelling.
  std::map<std::string, std::map<std::string, size_t, std::less<>>> counts_;
};

/// Finds a label among a model's classes.
class ClassIndex {
 public:
  explicit ClassIndex(const std::vector<std::string>& names);
  /// -1 if it is none of them.
  [[nodiscard]] int find(std::string_view label) const;

 private:
  std::map<std::string, int> indices_;
};

}  // namespace leanwatt::data

#include "jobs/labelling/class_list.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "data/classes.h"
#include "data/unicode.h"

namespace leanwatt::jobs::labelling {

using data::class_key;
using data::excerpt;

std::string checked_name(std::string_view name, std::string_view what) {
  constexpr size_t longest = 100;
  name = data::strip(name);
  if (name.empty() || !data::is_utf8(name) || data::utf16_length(name) > longest ||
      std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    throw UsageError("{} cannot name {}. Use 1 to {} characters, on one line.", excerpt(name), what,
                     longest);
  }
  return std::string(name);
}

ClassList::ClassList(std::vector<Class> classes) : classes_(std::move(classes)) {
  for (int number = 0; number < std::ssize(classes_); ++number) {
    numbers_[class_key(classes_[number].name)] = number;
    for (const std::string& name : classes_[number].earlier) numbers_[class_key(name)] = number;
  }
}

std::optional<int> ClassList::find(std::string_view name) const {
  const auto found = numbers_.find(class_key(name));
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

int ClassList::require(std::string_view name) const {
  const auto number = find(name);
  if (number && !classes_[*number].removed) return *number;
  throw UsageError("There is no class {}. Add it first.", excerpt(name));
}

int ClassList::admit(std::string_view name) {
  if (const auto number = find(name)) {
    classes_[*number].removed = false;
    return *number;
  }
  if (size() == most) {
    throw UsageError("{} would be class {}, and {} is the most. Check --label and --classes.",
                     excerpt(name), most + 1, most);
  }
  classes_.push_back({std::string(name)});
  return numbers_[class_key(name)] = static_cast<int>(size()) - 1;
}

void ClassList::add(std::string_view name) {
  const std::string checked = checked_name(name, "a class");
  const auto known = find(checked);
  if (known && classes_[*known].removed) rename(*known, checked);
  if (known && class_key(this->name(*known)) != class_key(checked)) {
    throw UsageError("{} is an earlier name of {}, and still stands for it. Choose another name.",
                     excerpt(checked), excerpt(this->name(*known)));
  }
  admit(checked);
}

void ClassList::rename(int number, std::string_view name) {
  const std::string checked = checked_name(name, "a class");
  const auto other = find(checked);
  if (other && other != number) {
    if (!classes_[*other].removed) {
      throw UsageError("{} is or was the name of another class. Choose another name.",
                       excerpt(checked));
    }
    // A removed class has no labels, so it gives its names up.
    const Class removed = std::exchange(classes_[*other], {.removed = true});
    classes_[number].earlier.push_back(removed.name);
    classes_[number].earlier.append_range(removed.earlier);
  }
  Class& renamed = classes_[number];
  const std::string before = std::exchange(renamed.name, checked);
  if (!std::ranges::contains(renamed.earlier, before)) renamed.earlier.push_back(before);
  *this = ClassList(std::move(classes_));
}

}  // namespace leanwatt::jobs::labelling

#include "data/classes.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "data/unicode.h"

namespace leanwatt::data {

std::string class_key(std::string_view label) {
  std::string key = fold(label);
  if (key.ends_with(".0") && parse_number(key)) key.resize(key.size() - 2);
  return key;
}

bool ClassCounter::add(std::string_view label, size_t times) {
  const std::string key = class_key(label);
  if (counts_.size() == max_classes && !counts_.contains(key)) return false;
  counts_[key][std::string(strip(label))] += times;
  return true;
}

std::vector<Class> ClassCounter::classes() const {
  std::vector<Class> all;
  for (const auto& [key, spellings] : counts_) {
    Class& found = all.emplace_back();
    size_t most = 0;
    for (const auto& [spelling, count] : spellings) {
      found.count += count;
      if (count < most) continue;
      most = count;
      found.name = spelling;
    }
  }
  std::ranges::stable_sort(all, {}, [](const Class& one) {
    const double number = parse_number(one.name).value_or(INFINITY);
    return std::isfinite(number) ? number : INFINITY;
  });
  return all;
}

ClassIndex::ClassIndex(const std::vector<std::string>& names) {
  for (int i = 0; i < std::ssize(names); ++i) indices_.emplace(class_key(names[i]), i);
}

int ClassIndex::find(std::string_view label) const {
  const auto found = indices_.find(class_key(label));
  return found == indices_.end() ? -1 : found->second;
}

}  // namespace leanwatt::data

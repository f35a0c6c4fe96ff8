#include "data/classes.h"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "core/text.h"
#include "data/unicode.h"

namespace leanwatt::data {

std::string class_key(std::string_view label) {
  std::string key = fold(label);
  // The full-width letters and digits of East Asian keyboards start with these bytes.
  if (key.contains("\xef\xbc") || key.contains("\xef\xbd")) {
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> narrow(
        utf8proc_NFKC(reinterpret_cast<const utf8proc_uint8_t*>(key.c_str())), std::free);
    if (narrow) key = reinterpret_cast<const char*>(narrow.get());
  }
  const bool ends_in_stop = key.size() > 1 && key.ends_with('.') && !key.ends_with("..");
  if (ends_in_stop) key.pop_back();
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

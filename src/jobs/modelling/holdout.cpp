#include "jobs/modelling/holdout.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/random.h"

namespace leanwatt::jobs {
namespace {

using Group = std::vector<size_t>;

/// The examples that stay together, in the order of their first.
std::vector<Group> group_copies(std::span<const uint64_t> fingerprints) {
  std::unordered_map<uint64_t, size_t> places;
  std::vector<Group> groups;
  for (size_t i = 0; i < fingerprints.size(); ++i) {
    const auto [place, is_new] = places.try_emplace(fingerprints[i], groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(i);
  }
  if (groups.size() * 2 >= fingerprints.size()) return groups;
  groups.resize(fingerprints.size());
  for (size_t i = 0; i < groups.size(); ++i) groups[i] = {i};
  return groups;
}

}  // namespace

size_t usual_holdout(size_t examples) {
  return std::clamp<size_t>(examples / 10, std::min<size_t>(examples / 5, 50), 5000);
}

std::vector<bool> hold_out(std::span<const int> labels, std::span<const uint64_t> fingerprints,
                           size_t wanted, uint64_t seed) {
  std::map<int, size_t> left;
  for (const int label : labels) ++left[label];
  // Rounding is carried from class to class, so that many small classes still give their share.
  std::map<int, size_t> room;
  for (size_t seen = 0, given = 0; const auto& [label, count] : left) {
    const size_t due = ((seen += count) * wanted + labels.size() / 2) / labels.size();
    room[label] = std::min(due - given, count - 1);
    given += room[label];
  }
  std::vector<Group> groups = group_copies(fingerprints);
  Random(seed).shuffle(groups);
  std::vector<bool> held(labels.size());
  for (const Group& group : groups) {
    std::map<int, size_t> needed;
    for (const size_t index : group) ++needed[labels[index]];
    if (std::ranges::any_of(needed, [&](auto& need) { return need.second > room[need.first]; })) {
      continue;
    }
    for (const size_t index : group) {
      --room[labels[index]];
      held[index] = true;
    }
  }
  return held;
}

}  // namespace leanwatt::jobs

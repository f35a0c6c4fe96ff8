#include <algorithm>

#include "core/error.h"
#include "jobs/reporting/sections.h"

namespace leanwatt::jobs {
namespace {

/// Whether each of its studies was given up before any trial had a score.
bool never_worked(const Group& group) {
  return std::ranges::all_of(group.samples, [](const Sample& sample) {
    return sample.study->state == RunState::failed && !sample.study->study.top();
  });
}

/// The groups of each task that has more than one. One that was cut off would only look cheap.
std::vector<std::vector<Group>> by_task(std::span<const Group> groups) {
  std::vector<std::vector<Group>> tasks;
  std::map<std::string, size_t> places;
  for (const Group& group : groups) {
    const auto is_done = [](const Sample& sample) { return sample.study->state == RunState::done; };
    if (std::ranges::none_of(group.samples, is_done)) continue;
    const auto [place, is_new] = places.try_emplace(group.samples[0].study->task, tasks.size());
    if (is_new) tasks.emplace_back();
    tasks[place->second].push_back(group);
  }
  std::erase_if(tasks, [](const auto& task) { return task.size() < 2; });
  return tasks;
}

/// Adds the groups that `names` give to `contents`, and returns the other runs that they give.
std::set<const Run*> resolve(std::span<const std::string> names, Archive& archive,
                             const FileOptions& options, Contents& contents) {
  std::set<const Run*> runs;
  for (const std::string& name : names) {
    bool found = false;
    bool is_study = false;
    for (const Run& run : archive.runs()) {
      if (run.name != name && run.id != name) continue;
      runs.insert(&run);
      found = true;
      is_study |= run.kind == "tune" && archive.has_study(run.name);
    }
    // A run may be named like its script, which is not a file of trials.
    if (found && !is_study) continue;
    if (auto group = find_group(name, archive, options)) {
      contents.groups.push_back(*std::move(group));
    } else if (!found) {
      throw UsageError("no run in {} has the name or id '{}'. `leanwatt runs` lists them.",
                       ledger_folder(archive.settings()).string(), name);
    }
  }
  return runs;
}

bool is_included(const Run& run, const std::set<const Run*>& chosen, const Archive& archive) {
  const Run* above = archive.run(run.parent);
  for (size_t depth = 0; above != nullptr && depth < archive.runs().size(); ++depth) {
    if (chosen.contains(above)) return true;
    above = archive.run(above->parent);
  }
  return false;
}

}  // namespace

Contents choose_contents(std::span<const std::string> names, Archive& archive,
                         const FileOptions& options, uint64_t seed) {
  Contents contents;
  std::set<const Run*> chosen = resolve(names, archive, options, contents);
  if (names.empty()) {
    if (archive.runs().empty()) {
      throw UsageError("there are no runs in {}. Give the ledger's folder with --dir.",
                       ledger_folder(archive.settings()).string());
    }
    for (const Run& run : archive.runs()) chosen.insert(&run);
    contents.groups = all_groups(archive);
    std::erase_if(contents.groups, never_worked);
    for (auto& task : by_task(contents.groups)) {
      contents.comparisons.push_back(compare(std::move(task), seed));
    }
  } else if (contents.groups.size() > 1) {
    contents.comparisons.push_back(compare(contents.groups, seed));
  }
  std::set<const Run*> of_studies;
  for (const Group& group : contents.groups) {
    for (const Sample& sample : group.samples) {
      if (sample.study == nullptr && contents.comparisons.empty()) {
        throw UsageError("a file of trials is shown in a comparison. Give another beside '{}'.",
                         sample.name);
      }
      if (sample.study == nullptr) continue;
      for (const Run& run : sample.study->runs) of_studies.insert(archive.run(run.id));
    }
  }
  chosen.insert_range(of_studies);
  std::map<std::string, size_t> places;
  // The runs lie in one vector, so their addresses are in the order of time.
  for (const Run* run : chosen) {
    const bool outermost = !is_included(*run, chosen, archive);
    if (run->kind == "simulate") {
      const auto [place, is_new] = places.try_emplace(run->name, places.size());
      if (is_new) contents.simulations.emplace_back();
      contents.simulations[place->second].push_back(run);
    } else if (outermost && !of_studies.contains(run)) {
      contents.others.push_back(run);
    }
    if (!outermost) continue;
    contents.outermost.push_back(run);
    contents.bill += run->bill;
  }
  for (const Run& run : archive.runs()) {
    if (chosen.contains(&run) || is_included(run, chosen, archive)) contents.all.push_back(&run);
  }
  return contents;
}

}  // namespace leanwatt::jobs

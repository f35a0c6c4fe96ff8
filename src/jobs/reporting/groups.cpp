#include "jobs/reporting/groups.h"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "core/text.h"

namespace leanwatt::jobs {
namespace {

/// "red" for "red-12", and the name itself if it does not end like a repeat's.
std::string stem_of(const std::string& name) {
  const size_t at = name.find_last_not_of("0123456789");
  const bool numbered =
      at != std::string::npos && at > 0 && at + 1 < name.size() && name[at] == '-';
  return numbered ? name.substr(0, at) : name;
}

bool is_file(const std::string& path) {
  std::error_code not_a_path;
  return std::filesystem::exists(path, not_a_path) && !std::filesystem::is_directory(path);
}

std::vector<Sample> samples_of(const std::string& source, Archive& archive,
                               const FileOptions& options) {
  if (archive.has_study(source)) return {sample_of(archive.study(source))};
  if (const Run* run = archive.run(source); run != nullptr && archive.has_study(run->name)) {
    const PastStudy& past = archive.study(run->name);
    if (std::ranges::contains(past.runs, source, &Run::id)) return {sample_of(past)};
  }
  std::vector<Sample> samples;
  for (const std::string& name : archive.study_names()) {
    if (stem_of(name) == source || fnmatch(source.c_str(), name.c_str(), 0) == 0) {
      samples.push_back(sample_of(archive.study(name)));
    }
  }
  if (samples.empty() && is_file(source)) samples.push_back(read_sample(source, options));
  return samples;
}

}  // namespace

std::optional<Group> find_group(const std::string& argument, Archive& archive,
                                const FileOptions& options) {
  // A name may itself hold a comma or an equals sign.
  Group group{argument, samples_of(argument, archive, options)};
  if (group.samples.size() == 1) group.name = group.samples.front().name;
  if (!group.samples.empty()) return group;
  const size_t equals = argument.find('=');
  const size_t start = equals == std::string::npos ? 0 : equals + 1;
  std::vector<std::string> names;
  for (const std::string_view source : split(std::string_view(argument).substr(start), ',')) {
    const std::vector<Sample> found = samples_of(std::string(source), archive, options);
    if (found.empty()) return std::nullopt;
    names.emplace_back(found.front().study == nullptr ? found.front().name : source);
    for (const Sample& sample : found) {
      if (sample.study == nullptr ||
          !std::ranges::contains(group.samples, sample.study, &Sample::study)) {
        group.samples.push_back(sample);
      }
    }
  }
  // Without a label, files are named as they are alone: without their folders.
  group.name = start > 1 ? argument.substr(0, equals) : fmt::to_string(fmt::join(names, ","));
  return group;
}

std::vector<Group> all_groups(Archive& archive) {
  std::vector<Group> groups;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const std::string& name : archive.study_names()) {
    const PastStudy& past = archive.study(name);
    const auto [place, is_new] = places.try_emplace({stem_of(name), past.design}, groups.size());
    if (is_new) groups.emplace_back();
    Group& group = groups[place->second];
    group.name = is_new ? name : stem_of(name);
    group.samples.push_back(sample_of(past));
  }
  return groups;
}

void tell_apart(std::span<Group> groups) {
  std::map<std::string, int> seen;
  for (Group& group : groups) {
    if (const int count = ++seen[group.name]; count > 1) group.name += fmt::format(" ({})", count);
  }
}

}  // namespace leanwatt::jobs

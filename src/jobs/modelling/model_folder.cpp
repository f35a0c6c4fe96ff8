#include "jobs/modelling/model_folder.h"

#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/error.h"
#include "data/write/output.h"
#include "models/weights/files.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifest_name = "leanwatt.json";
constexpr int manifest_format = 1;

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

fs::path resolved(const fs::path& folder) {
  const fs::path path = fs::weakly_canonical(fs::absolute(folder));
  return path.has_filename() ? path : path.parent_path();
}

/// `path`, or the nearest folder above it that exists.
fs::path existing_part(fs::path path) {
  while (!fs::exists(path)) path = path.parent_path();
  return path;
}

/// Inside the target if it exists, since it may be a file system of its own.
fs::path place_of_draft(const fs::path& target) {
  PendingModel::check(target);
  const fs::path folder = resolved(target);
  return existing_part(folder) / folder.filename();
}

}  // namespace

Json read_manifest(const fs::path& folder) {
  const fs::path file = folder / manifest_name;
  if (!fs::exists(file)) return Json::object();
  Json manifest = models::read_json_object(file);
  if (manifest["format"] != manifest_format || !manifest["files"].is_array()) {
    throw UsageError("{} is not in format {}, which this release reads. Upgrade leanwatt.",
                     file.string(), manifest_format);
  }
  return manifest;
}

void PendingModel::check(const fs::path& target) {
  if (target.empty()) throw UsageError("--out needs the name of a folder.");
  const fs::path folder = resolved(target);
  const fs::path existing = existing_part(folder);
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK) != 0) {
    throw UsageError("--out {}: {} is {}. Choose another folder.", target.string(),
                     existing.string(), fs::is_directory(existing) ? "read-only" : "a file");
  }
  if (existing != folder || !read_manifest(folder).empty()) return;
  for (const std::string& name : names_in(folder)) {
    if (name.starts_with('.')) continue;
    throw UsageError(
        "--out {}: that folder holds {}, and no model that leanwatt trained. Choose a new or empty "
        "folder.",
        target.string(), name);
  }
}

PendingModel::PendingModel(const fs::path& target)
    : target_(resolved(target)), draft_(place_of_draft(target)) {
  std::error_code failure;
  fs::create_directory(folder(), failure);
  if (failure) fail_to_write(target, failure.value());
}

void PendingModel::commit(const Json& facts) {
  std::vector<std::string> names = names_in(folder());
  Json manifest = {{"format", manifest_format}, {"files", names}};
  manifest.update(facts);
  models::write_json(folder() / manifest_name, manifest);
  names.emplace_back(manifest_name);
  for (const std::string& name : names) data::sync_file(folder() / name);

  if (!fs::exists(target_)) {
    fs::create_directories(target_.parent_path());
    fs::rename(folder(), target_);
    return;
  }
  const Json earlier = read_manifest(target_).value("files", Json::array());
  // Nothing loads a folder without this file, so a crash cannot pass off a mix of two models.
  constexpr std::string_view config = "config.json";
  fs::remove(target_ / config);
  for (const std::string& name : names_in(target_)) {
    const bool is_stale = std::ranges::contains(earlier, Json(name));
    if (is_stale && !std::ranges::contains(names, name)) fs::remove(target_ / name);
  }
  for (const std::string& name : names | std::views::reverse) {
    if (name != config) fs::rename(folder() / name, target_ / name);
  }
  fs::rename(folder() / config, target_ / config);
}

}  // namespace leanwatt::jobs

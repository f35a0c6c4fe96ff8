#include "jobs/tuning/stored_study.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "core/digest.h"
#include "core/error.h"
#include "core/json_dump.h"
#include "jobs/measure/records.h"
#include "jobs/tuning/journal.h"
#include "jobs/tuning/pattern.h"
#include "process/file_lock.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

/// Lies in the folder of an unnamed study from when it is opened until its results are shown.
constexpr std::string_view awaited = "awaited";

std::string checksum(std::string_view text) { return fmt::format("{:08x}", digest(text) >> 32U); }

/// A name may hold anything; its folder stays below `studies`, and is no other name's.
fs::path folder_of(const std::string& name, const MeterSettings& settings) {
  static const Pattern plain(R"(^\w[\w.-]{0,99}\z)");
  return ledger_folder(settings) / "studies" / (plain.search(name) ? name : "~" + checksum(name));
}

process::Descriptor lock_study(const std::string& name, const fs::path& folder) {
  if (auto lock = process::try_lock(folder / "lock", 0666)) return *std::move(lock);
  throw UsageError(
      "the study '{}' is already running in another process. Wait for it, or give another --name.",
      name);
}

void list_differences(const std::string& what, const Json& was, const Json& is,
                      std::vector<std::string>& differences) {
  if (was == is) return;
  if (was.is_object() && is.is_object()) {
    Json keys = was;
    keys.update(is);
    for (const auto& [key, value] : keys.items()) {
      list_differences(fmt::format("{}{} ", what, key), was.value(key, Json()),
                       is.value(key, Json()), differences);
    }
    return;
  }
  const auto show = [](const Json& value) {
    return value.is_null()     ? "not given"
           : value.is_string() ? value.get<std::string>()
                               : value.dump();
  };
  differences.push_back(fmt::format("{}was {}, and is now {}", what, show(was), show(is)));
}

bool has_row(const std::vector<Json>& events, std::string_view kind) {
  return std::ranges::any_of(events, [&](const Json& row) { return row.at("kind") == kind; });
}

}  // namespace

Json define_study(const tune::Space& space, const tune::Options& options) {
  Json definition{
      {"space", Json::object()},
      {"algorithm", to_string(options.algorithm)},
      {"goal", to_string(options.goal)},
      {"score", to_string(options.score)},
      {"direction", options.direction == tune::Direction::minimize ? "minimize" : "maximize"},
      {"max-epochs", options.max_epochs},
      {"min-epochs", options.min_epochs},
      {"eta", options.eta},
      {"population", options.population},
      {"tolerance", options.tolerance},
      {"allow-duplicates", options.allow_duplicates},
      {"start", Json::array()},
      {"seed", options.seed}};
  for (const tune::Parameter& parameter : space.parameters()) {
    definition["space"][parameter.name] = to_string(parameter);
  }
  for (const tune::Config& start : options.starts)
    definition["start"].push_back(space.to_json(start));
  return definition;
}

StoredStudy open_study(const std::string& name, Json definition, const MeterSettings& settings) {
  if (name.empty()) throw UsageError("a study's name cannot be empty.");
  // As it will read back from the ledger, where text that is not UTF-8 is replaced.
  definition = Json::parse(dump(definition));
  StoredStudy study{name, std::move(definition), folder_of(name, settings)};
  study.lock = lock_study(name, study.folder);
  const std::vector<Json> rows = recorded_rows(settings, "studies", {{"name", name}});
  if (!rows.empty()) {
    Json stored = Json::parse(rows.front().at("definition").get<std::string>());
    const std::string key = stored.at("events");
    stored.erase("events");
    std::vector<Json> events = recorded_rows(settings, "events", {{"study", key}});
    if (has_row(events, "tell") || !(has_row(events, "fail") || has_row(events, "error"))) {
      if (stored != study.definition) {
        std::vector<std::string> differences;
        list_differences("", stored, study.definition, differences);
        if (differences.empty()) differences.emplace_back("the order of the space has changed");
        throw UsageError(
            "the study '{}' cannot be resumed: {}. Only its budget and workers may change. Give "
            "another --name for a new study.",
            name, fmt::join(differences, "; "));
      }
      for (const Json& run : remarks(events, "run")) {
        study.earlier += recorded_bill(settings, run.get<std::string>());
      }
      // Rows after a gap must never join those that fill it, so the study then gets a new key.
      size_t whole = 0;
      while (whole < events.size() && events[whole].at("step") == whole) ++whole;
      if (whole == events.size()) study.key = key;
      events.resize(whole);
      study.events = std::move(events);
      return study;
    }
  }
  for (const char* left_over : {"logs", "checkpoints"}) fs::remove_all(study.folder / left_over);
  return study;
}

StoredStudy open_unnamed_study(const std::string& stem, const std::string& content,
                               const Json& definition, const Json& limits,
                               const MeterSettings& settings) {
  const std::string base = fmt::format("{}-{}", stem, checksum(dump(definition) + content));
  const auto numbered = [&](int n) { return n == 1 ? base : fmt::format("{}-{}", base, n); };
  int last = 1;
  while (!recorded_rows(settings, "studies", {{"name", numbered(last + 1)}}).empty()) ++last;
  StoredStudy study = open_study(numbered(last), definition, settings);
  const bool ended = std::ranges::contains(remarks(study.events, "end"), limits);
  if (ended && !fs::exists(study.folder / awaited)) {
    study = open_study(numbered(last + 1), definition, settings);
  }
  std::ofstream(study.folder / awaited).close();
  return study;
}

void mark_as_shown(const fs::path& folder) { fs::remove(folder / awaited); }

StoredStudy new_study(const std::string& stem, Json definition, const MeterSettings& settings) {
  const std::string name = fmt::format("{}-{:08x}", stem, std::random_device()());
  return {name, std::move(definition), folder_of(name, settings)};
}

}  // namespace leanwatt::jobs

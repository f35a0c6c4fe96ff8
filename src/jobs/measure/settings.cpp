#include "jobs/measure/settings.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "energy/kernel_files.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

/// Empty counts as unset.
std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional(value) : std::nullopt;
}

template <typename T>
void assign(std::optional<T>& field, const std::string& text, std::string_view where) {
  if constexpr (std::is_arithmetic_v<T>) {
    const std::optional<double> number = parse_number(text);
    if (!number || (std::is_integral_v<T> && (*number != std::round(*number) || *number > 1e9))) {
      throw UsageError("{} is '{}', and must be a {}number.", where, text,
                       std::is_integral_v<T> ? "whole " : "");
    }
    field = static_cast<T>(*number);
  } else {
    field = text;
  }
}

MeterSettings from_environment() {
  MeterSettings found;
  for_each_setting([&](Setting setting, auto field) {
    std::string name = std::string("leanwatt_") + setting.name;
    std::ranges::transform(name, name.begin(), [](char c) { return c >= 'a' ? c - 'a' + 'A' : c; });
    if (const auto text = variable(name.c_str())) assign(found.*field, *text, name);
  });
  return found;
}

void read_entry(std::string key, const toml::node& value, const fs::path& file,
                MeterSettings& found) {
  const std::string where =
      fmt::format("{}, line {}: {}", file.string(), value.source().begin.line, key);
  std::ranges::replace(key, '-', '_');
  std::string names;
  bool known = false;
  for_each_setting([&](Setting setting, auto field) {
    names += (names.empty() ? "" : ", ") + std::string(setting.name);
    if (key != setting.name) return;
    known = true;
    if (!value.is_string() && !value.is_number())
      throw UsageError("{} takes text or a number.", where);
    assign(found.*field,
           value.is_string() ? **value.as_string() : fmt::to_string(value.value_or(0.0)), where);
  });
  if (!known) throw UsageError("{} is not a setting. There are {}.", where, names);
}

MeterSettings from_file() {
  const fs::path file = config_file();
  const std::optional<std::string> text = energy::read_text(file, max_toml_bytes + 1);
  if (!text && variable("LEANWATT_CONFIG")) {
    throw UsageError("LEANWATT_CONFIG names {}, which cannot be read: {}.", file.string(),
                     std::strerror(errno));
  }
  MeterSettings found;
  if (!text) return found;
  check_toml(*text, file.string());
  try {
    for (const auto& [key, value] : toml::parse(*text)) {
      read_entry(std::string(key.str()), value, file, found);
    }
  } catch (const toml::parse_error& error) {
    throw UsageError("{}, line {}: {}. Write each setting as in country = \"DE\".", file.string(),
                     error.source().begin.line, error.description());
  }
  // No shell has seen these paths, and they must mean the same from every folder.
  const auto place = [&](const std::string& path) {
    return path.starts_with("~/") ? fs::path(variable("HOME").value_or("")) / path.substr(2)
                                  : file.parent_path() / path;
  };
  if (found.dir) found.dir = place(*found.dir);
  if (found.intensity && !parse_number(*found.intensity)) found.intensity = place(*found.intensity);
  return found;
}

void fill(MeterSettings& settings, MeterSettings fallback) {
  // Together these name one grid, so a --country is not overruled by a standing intensity.
  if (settings.country) fallback.intensity.reset();
  if (settings.intensity) fallback.country.reset();
  for_each_setting([&](Setting /*setting*/, auto field) {
    if (!(settings.*field)) settings.*field = std::move(fallback.*field);
  });
}

}  // namespace

fs::path config_file() {
  if (const auto named = variable("LEANWATT_CONFIG")) return *named;
  return variable("XDG_CONFIG_HOME").value_or(variable("HOME").value_or("") + "/.config") +
         "/leanwatt/config.toml";
}

MeterSettings complete(MeterSettings settings) {
  fill(settings, from_environment());
  fill(settings, from_file());
  if (settings.dir == "")
    throw UsageError("the ledger's folder cannot be empty. Give . for this one.");
  // In a working folder that was deleted there is nowhere to write, which the scribe will say.
  std::error_code deleted;
  const fs::path folder = settings.dir.value_or(".leanwatt");
  settings.dir = fs::absolute(folder, deleted);
  if (deleted) settings.dir = fmt::format("/proc/{}/cwd", getpid()) / folder;
  return settings;
}

fs::path ledger_folder(const MeterSettings& settings) { return *complete(settings).dir; }

}  // namespace leanwatt::jobs

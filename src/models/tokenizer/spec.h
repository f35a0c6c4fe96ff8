#pragma once

#include <boost/json/value.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "models/hub/hub.h"
#include "models/weights/files.h"

namespace leanwatt::models::tokenizer {

/// A part of tokenizer.json. Boost.JSON reads its many megabytes several times faster than
/// nlohmann::json does.
using Spec = boost::json::value;

/// A tokenizer's files, and what they say.
struct Source {
  /// Throws UsageError.
  explicit Source(const ModelFiles& model);

  /// Writes the files again, with `max_length` as their model_max_length.
  void save(const std::filesystem::path& folder, size_t max_length) const;

  /// By name. They stay mapped, so saving does not depend on what has become of them.
  std::map<std::string, std::unique_ptr<MappedFile>> files;
  /// tokenizer_config.json, with the settings that transformers would otherwise guess.
  Spec settings;
  /// In the form of tokenizer.json. As in transformers, `settings` has overruled it.
  std::optional<Spec> spec;
};

/// Null if `spec` has no such key.
const Spec& field(const Spec& spec, std::string_view key);
bool flag(const Spec& spec, std::string_view key, bool otherwise);
std::string_view text(const Spec& spec, std::string_view key, std::string_view otherwise = "");
/// Throws for anything but a whole number from 0.
int32_t token_id(const Spec& spec);

[[noreturn]] inline void unsupported(std::string_view part, std::string_view kind) {
  throw UsageError("the {} '{}' is not supported", part, kind);
}

}  // namespace leanwatt::models::tokenizer

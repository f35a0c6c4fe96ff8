#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace leanwatt::models {

/// A model's files: those of a folder, or of a Hugging Face repository such as "owner/name".
///
/// A repository's files come from the cache that Hugging Face's own libraries use, all from one
/// commit. Only what the cache lacks is asked for. A download shows its progress on stderr, and one
/// that was interrupted goes on where it stopped. Several processes may share the cache.
class ModelFiles {
 public:
  /// Touches no network. Throws UsageError if this is neither a folder nor a possible name.
  explicit ModelFiles(std::string name_or_folder);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Where `file` ("config.json", "1_Pooling/config.json") is. Empty if the model has none.
  /// Throws UsageError for an unknown or private model, and Error if the hub cannot be reached.
  [[nodiscard]] std::optional<std::filesystem::path> find(const std::string& file) const;
  /// The same, and UsageError if the model has no such file.
  [[nodiscard]] std::filesystem::path require(const std::string& file) const;

 private:
  std::string name_;
  bool is_folder_;
};

}  // namespace leanwatt::models

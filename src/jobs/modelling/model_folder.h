#pragma once

#include <filesystem>

#include "core/files.h"
#include "core/json.h"

namespace leanwatt::jobs {

/// What leanwatt.json says of the model in `folder`. An empty object if there is no such file.
/// Throws UsageError if it is damaged, or from a later release.
Json read_manifest(const std::filesystem::path& folder);

/// A model's files, which reach their folder only once all are written.
class PendingModel {
 public:
  /// Throws UsageError unless `target` is new, an empty folder, or the folder of an earlier model.
  static void check(const std::filesystem::path& target);

  explicit PendingModel(const std::filesystem::path& target);

  /// Where to write.
  [[nodiscard]] const std::filesystem::path& folder() const { return draft_.path(); }
  /// Adds leanwatt.json, with `facts` in it, and replaces the earlier model's files. Other files in
  /// the folder stay.
  void commit(const Json& facts);

 private:
  std::filesystem::path target_;
  Draft draft_;
};

}  // namespace leanwatt::jobs

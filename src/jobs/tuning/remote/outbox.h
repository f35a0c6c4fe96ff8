#pragma once

#include <deque>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "tune/trial.h"

namespace leanwatt::jobs {

/// What one end has yet to tell the other, in order. Items are objects with a `kind`. Files go in
/// pieces that are read as they leave, so a checkpoint of any size takes little memory.
class Outbox {
 public:
  void add(Json item) { entries_.push_back({std::move(item)}); }
  /// Adds the file or folder `root`/`path` as copies of `label` that unpack() takes. The first has
  /// `path` itself. The files must stay as they are until they have been taken.
  void add_files(const Json& label, const std::filesystem::path& root,
                 const std::filesystem::path& path = ".");

  /// Drops the items about this trial. True if one of them was an `event`.
  bool withdraw(tune::TrialId trial);

  /// The next few megabytes, as an array.
  Json take();
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool has_files() const;

 private:
  struct Entry {
    Json item;
    std::filesystem::path file;
    size_t offset = 0;
  };

  std::deque<Entry> entries_;
};

/// Writes a piece of add_files() below `root`. The piece for "." empties `root` first.
void unpack(const Json& piece, const std::filesystem::path& root);

/// Up to `most` bytes from `offset` on, as a binary value. Throws Error.
Json read_bytes(const std::filesystem::path& file, size_t offset = 0, size_t most = SIZE_MAX);
/// Throws Error.
void append_bytes(const std::filesystem::path& file, const Json& bytes);

/// Tells one file from another of the same name on another machine, quickly. "" if it is missing.
std::string fingerprint(const std::filesystem::path& path);

}  // namespace leanwatt::jobs

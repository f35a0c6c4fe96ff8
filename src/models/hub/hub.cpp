#include "models/hub/hub.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "models/hub/transfer.h"

namespace leanwatt::models {
namespace {

namespace fs = std::filesystem;

/// Whether this is safe as one step of a path or a URL.
bool is_plain(std::string_view word) {
  return !word.empty() && !word.starts_with('.') && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  });
}

/// The lock that huggingface_hub takes for a download.
class FileLock {
 public:
  explicit FileLock(const fs::path& path) {
    fs::create_directories(path.parent_path());
    file_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  ~FileLock() { close(file_); }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int file_;
};

/// One repository in the cache: blobs/ETAG, snapshots/COMMIT/FILE that link to them, and refs/main.
class Repository {
 public:
  explicit Repository(const std::string& name) : name_(name) {
    std::string folder = "models";
    for (const auto part : split(name, '/')) folder += fmt::format("--{}", part);
    root_ = settings_.cache / folder;
    std::ifstream(root_ / "refs" / "main") >> commit_;
    if (!is_plain(commit_)) commit_.clear();
  }

  std::optional<fs::path> find(const std::string& file) {
    if (!commit_.empty()) {
      if (fs::exists(snapshot(file))) return snapshot(file);
      if (fs::exists(absence(file))) return std::nullopt;
    }
    if (settings_.offline) {
      if (!commit_.empty()) return std::nullopt;
      throw UsageError("{} is neither a folder nor in the cache {}, and HF_HUB_OFFLINE is set.",
                       name_, settings_.cache.string());
    }
    const RemoteFile remote = ask_about(settings_, url(file));
    if (remote.status == 200) return fetch(file, remote);
    const bool only_file_is_missing =
        remote.error_code == "EntryNotFound" || (remote.error_code.empty() && !commit_.empty());
    if (remote.status != 404 || !only_file_is_missing) refuse(remote);
    if (!commit_.empty()) {
      std::error_code read_only;
      fs::create_directories(absence(file).parent_path(), read_only);
      const std::ofstream mark(absence(file));
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] fs::path snapshot(const std::string& file) const {
    return root_ / "snapshots" / commit_ / file;
  }

  [[nodiscard]] fs::path absence(const std::string& file) const {
    return root_ / ".no_exist" / commit_ / file;
  }

  [[nodiscard]] std::string url(const std::string& file) const {
    return fmt::format("{}/{}/resolve/{}/{}", settings_.endpoint, name_,
                       commit_.empty() ? "main" : commit_, file);
  }

  [[noreturn]] void refuse(const RemoteFile& remote) const {
    if (remote.error_code == "RevisionNotFound") {
      throw UsageError("the cached version of {} is no longer on the hub. Delete {} and run again.",
                       name_, root_.string());
    }
    throw UsageError(
        "{} is neither a folder nor a model that {} offers (HTTP status {}). Check the name. For a "
        "private or gated model, set HF_TOKEN.",
        name_, settings_.endpoint, remote.status);
  }

  fs::path fetch(const std::string& file, const RemoteFile& remote) {
    const bool first = commit_.empty();
    if (first) commit_ = remote.commit;
    if (!is_plain(commit_) || !is_plain(remote.etag) || remote.size == 0) {
      throw Error("{} does not answer like a Hugging Face hub: it gave no commit, ETag or size.",
                  settings_.endpoint);
    }
    const FileLock lock(settings_.cache / ".locks" / root_.filename() / (remote.etag + ".lock"));
    const fs::path link = snapshot(file);
    if (!fs::exists(link)) {
      const fs::path blob = root_ / "blobs" / remote.etag;
      fs::create_directories(blob.parent_path());
      fs::create_directories(link.parent_path());
      if (!fs::exists(blob) || fs::file_size(blob) != remote.size) {
        const fs::path partial = blob.string() + ".incomplete";
        download(settings_, url(file), remote.size, partial, name_ + "/" + file);
        fs::rename(partial, blob);
      }
      fs::remove(link);
      std::error_code no_links;
      fs::create_symlink(blob.lexically_relative(link.parent_path()), link, no_links);
      if (no_links) fs::rename(blob, link);
    }
    if (first) {
      fs::create_directories(root_ / "refs");
      write_file(root_ / "refs" / "main", commit_);
    }
    return link;
  }

  HubSettings settings_ = HubSettings::from_environment();
  std::string name_;
  fs::path root_;
  std::string commit_;
};

}  // namespace

ModelFiles::ModelFiles(std::string name_or_folder) : name_(std::move(name_or_folder)) {
  std::error_code unreadable;
  is_folder_ = fs::is_directory(name_, unreadable);
  if (is_folder_) return;
  if (fs::exists(name_, unreadable)) {
    throw UsageError("{} is a file. Name the folder that holds the model.", name_);
  }
  const auto parts = split(name_, '/');
  if (name_.empty() || parts.size() > 2 || !std::ranges::all_of(parts, is_plain) ||
      name_.contains("--")) {
    throw UsageError("'{}' is neither a folder nor a Hugging Face name such as owner/model.",
                     name_);
  }
}

std::optional<fs::path> ModelFiles::find(const std::string& file) const {
  if (!std::ranges::all_of(split(file, '/'), is_plain)) {
    throw UsageError("{} refers to '{}', which is not a file of its own.", name_, file);
  }
  if (!is_folder_) return Repository(name_).find(file);
  const fs::path path = fs::path(name_) / file;
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

fs::path ModelFiles::require(const std::string& file) const {
  if (auto path = find(file)) return *path;
  if (!is_folder_ && HubSettings::from_environment().offline) {
    throw UsageError("the cache has no {} of {}, and HF_HUB_OFFLINE is set.", file, name_);
  }
  throw UsageError("{} has no {}.{}", name_, file,
                   file.ends_with(".safetensors")
                       ? " Only safetensors weights are read: load it with transformers, call "
                         "save_pretrained, and name that folder."
                       : "");
}

}  // namespace leanwatt::models

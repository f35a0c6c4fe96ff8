#include "jobs/tuning/remote/outbox.h"

#include <algorithm>
#include <fstream>

#include "core/digest.h"
#include "core/error.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_message = 4U << 20U;
constexpr size_t least_item = 256;

}  // namespace

Json read_bytes(const fs::path& file, size_t offset, size_t most) {
  const size_t size = fs::file_size(file);
  std::vector<uint8_t> bytes(std::min(size - std::min(offset, size), most));
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(offset).read(reinterpret_cast<char*>(bytes.data()), bytes.size());
  if (!stream) throw Error("{} could not be read.", file.string());
  return Json::binary(std::move(bytes));
}

void append_bytes(const fs::path& file, const Json& bytes) {
  const auto& data = bytes.get_binary();
  std::ofstream stream(file, std::ios::binary | std::ios::app);
  stream.write(reinterpret_cast<const char*>(data.data()), data.size()).flush();
  if (!stream) throw Error("{} could not be written. Is its disk full?", file.string());
}

std::string fingerprint(const fs::path& path) {
  std::error_code unreachable;
  if (fs::is_directory(path, unreachable)) return "folder";
  if (!fs::is_regular_file(path, unreachable)) return "";
  const Json start = read_bytes(path, 0, largest_message);
  const auto& bytes = start.get_binary();
  return fmt::format("{}:{}", fs::file_size(path),
                     digest({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

void Outbox::add_files(const Json& label, const fs::path& root, const fs::path& path) {
  const fs::path top = root / path;
  const auto list = [&](const fs::path& source) {
    Entry entry{label};
    entry.item["path"] = source.lexically_relative(root).lexically_normal().string();
    if (fs::is_regular_file(source)) {
      entry.file = source;
      entry.item["mode"] = static_cast<int>(fs::status(source).permissions());
    } else if (source != top && fs::is_symlink(source)) {
      entry.item["link"] = fs::read_symlink(source).string();
    } else if (!fs::is_directory(source)) {
      return;
    }
    entries_.push_back(std::move(entry));
  };
  list(top);
  if (!fs::is_directory(top)) return;
  for (const auto& entry : fs::recursive_directory_iterator(top)) list(entry.path());
}

bool Outbox::withdraw(tune::TrialId trial) {
  bool had_event = false;
  std::erase_if(entries_, [&](const Entry& entry) {
    if (entry.item.value("trial", -1) != trial) return false;
    had_event |= entry.item.at("kind") == "event";
    return true;
  });
  return had_event;
}

bool Outbox::has_files() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return !entry.file.empty(); });
}

Json Outbox::take() {
  Json items = Json::array();
  for (size_t size = 0; size < largest_message && !entries_.empty(); size += least_item) {
    Entry& entry = entries_.front();
    if (entry.file.empty()) {
      items.push_back(std::move(entry.item));
      entries_.pop_front();
      continue;
    }
    Json& piece = items.emplace_back(entry.item);
    piece["offset"] = entry.offset;
    piece["bytes"] = read_bytes(entry.file, entry.offset, largest_message);
    const size_t count = piece["bytes"].get_binary().size();
    size += count;
    entry.offset += count;
    if (count < largest_message) entries_.pop_front();
  }
  return items;
}

void unpack(const Json& piece, const fs::path& root) {
  const fs::path path = piece.at("path").get<std::string>();
  if (path == ".") fs::remove_all(root);
  const fs::path target = root / path;
  fs::create_directories(target.parent_path());
  if (piece.contains("link")) {
    fs::remove(target);
    fs::create_symlink(piece["link"].get<std::string>(), target);
  } else if (piece.contains("bytes")) {
    if (piece.at("offset") == 0) fs::remove(target);
    append_bytes(target, piece["bytes"]);
    fs::permissions(target, piece.at("mode").get<fs::perms>() | fs::perms::owner_write);
  } else {
    fs::create_directories(target);
  }
}

}  // namespace leanwatt::jobs

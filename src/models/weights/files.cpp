#include "models/weights/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"

namespace leanwatt::models {

namespace fs = std::filesystem;

MappedFile::MappedFile(const fs::path& path) {
  std::error_code failure;
  const size_t size = fs::file_size(path, failure);
  if (failure) throw UsageError("cannot read {}: {}.", path.string(), failure.message());
  if (size == 0) return;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw UsageError("cannot read {}: {}.", path.string(), std::strerror(errno));
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
  if (start == MAP_FAILED) {
    const int cause = errno;
    close(file);
    throw Error("cannot read {}: {}.", path.string(), std::strerror(cause));
  }
  file_ = file;
  bytes_ = {static_cast<std::byte*>(start), size};
}

MappedFile::~MappedFile() {
  if (bytes_.empty()) return;
  munmap(bytes_.data(), bytes_.size());
  close(file_);
}

void MappedFile::copy(std::span<const std::byte> part, std::byte* to) const {
  if (pread(file_, to, part.size(), part.data() - bytes_.data()) != std::ssize(part)) {
    throw Error("the model's weights can no longer be read. Was their file changed?");
  }
}

std::string_view MappedFile::text() const {
  return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()};
}

void release_pages(std::span<const std::byte> part) {
  const auto page = static_cast<size_t>(getpagesize());
  void* start = const_cast<std::byte*>(part.data());
  size_t size = part.size();
  if (std::align(page, page, start, size) != nullptr) {
    madvise(start, size / page * page, MADV_DONTNEED);
  }
}

Json read_json_object(const fs::path& path) {
  const MappedFile file(path);
  check_json(file.text(), max_settings_bytes, path.string());
  try {
    auto value = Json::parse(file.text());
    if (!value.is_object()) throw UsageError("{} must hold a JSON object.", path.string());
    return value;
  } catch (const Json::exception& error) {
    throw UsageError("{} is not valid JSON: {}", path.string(), error.what());
  }
}

void write_json(const fs::path& path, const Json& value) {
  const std::string text = value.dump(2);
  write_file(path, std::array<std::string_view, 2>{text, "\n"});
}

}  // namespace leanwatt::models

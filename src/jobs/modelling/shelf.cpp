#include "jobs/modelling/shelf.h"

#include <cstring>
#include <ranges>

#include "core/digest.h"
#include "core/files.h"
#include "models/weights/files.h"

namespace leanwatt::jobs {

namespace fs = std::filesystem;

Shelf::Shelf(fs::path folder, size_t record_bytes)
    : folder_(std::move(folder)), record_bytes_(record_bytes) {
  std::error_code none_yet;
  for (const fs::path& file : fs::directory_iterator(folder_, none_yet)) {
    try {
      read(file);
    } catch (const std::exception&) {
      continue;
    }
  }
}

void Shelf::read(const fs::path& file) {
  const models::MappedFile mapped(file);
  const size_t stride = sizeof(uint64_t) + record_bytes_;
  if (file.filename() != format_id(digest(mapped.text())) || mapped.text().size() % stride != 0)
    return;
  for (const auto entry : mapped.text() | std::views::chunk(stride)) {
    uint64_t key = 0;
    std::memcpy(&key, entry.data(), sizeof key);
    records_[key].assign(entry.data() + sizeof key, record_bytes_);
  }
}

std::string_view Shelf::find(uint64_t key) const {
  const auto found = records_.find(key);
  return found == records_.end() ? std::string_view() : found->second;
}

void Shelf::add(uint64_t key, std::string_view record) {
  constexpr size_t records_a_file = 512;
  records_[key] = record;
  unsaved_.append(reinterpret_cast<const char*>(&key), sizeof key).append(record);
  if (unsaved_.size() >= records_a_file * (sizeof key + record_bytes_)) save();
}

void Shelf::save() {
  const std::string bytes = std::exchange(unsaved_, {});
  if (bytes.empty()) return;
  try {
    fs::create_directories(folder_);
    // Embeddings give much of their texts away.
    fs::permissions(folder_, fs::perms::owner_all);
    write_file(folder_ / format_id(digest(bytes)), bytes);
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace leanwatt::jobs

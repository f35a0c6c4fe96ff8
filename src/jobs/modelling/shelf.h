#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>

namespace leanwatt::jobs {

/// Records of one size that took work to make, such as embeddings, kept in a folder for later runs.
/// Anybody may delete it. What is damaged or cannot be written is only made again. Several
/// processes may share the folder, and each uses its Shelf from one thread at a time.
class Shelf {
 public:
  Shelf(std::filesystem::path folder, size_t record_bytes);
  Shelf(Shelf&&) = delete;
  ~Shelf() { save(); }

  /// Empty if there is none.
  [[nodiscard]] std::string_view find(uint64_t key) const;
  /// Records are saved a few hundred at a time.
  void add(uint64_t key, std::string_view record);
  void save();

 private:
  void read(const std::filesystem::path& file);

  std::filesystem::path folder_;
  size_t record_bytes_;
  std::unordered_map<uint64_t, std::string> records_;
  /// As in a file: each key, and then its record.
  std::string unsaved_;
};

}  // namespace leanwatt::jobs

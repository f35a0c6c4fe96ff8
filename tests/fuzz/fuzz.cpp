#include "fuzz.h"

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

namespace leanwatt::fuzz {

namespace fs = std::filesystem;

const fs::path& folder() {
  static const struct Folder {
    fs::path path = fs::temp_directory_path() / fmt::format("leanwatt-fuzz-{}", getpid());
    ~Folder() { fs::remove_all(path); }
  } own;
  return own.path;
}

fs::path save(const fs::path& name, std::string_view content) {
  fs::path path = folder() / name;
  // A new file, since ext4 writes one that is overwritten to the disk at once.
  if (!fs::remove(path)) fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

void expect(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "This promise was broken: {}\n", promise);
  std::abort();
}

}  // namespace leanwatt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  try {
    leanwatt::fuzz::run(leanwatt::fuzz::Input({reinterpret_cast<const char*>(bytes), size}));
  } catch (const leanwatt::UsageError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}

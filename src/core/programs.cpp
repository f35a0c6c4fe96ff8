#include "core/programs.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace leanwatt {

namespace fs = std::filesystem;

std::optional<fs::path> find_program(std::string_view name) {
  std::error_code ignored;
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&find_program), &library);
  std::vector<fs::path> folders;
  for (const fs::path& file :
       {fs::path(library.dli_fname), fs::read_symlink("/proc/self/exe", ignored)}) {
    folders.push_back(file.parent_path());
    folders.push_back(file.parent_path() / "../libexec/leanwatt");
  }
  const char* path = std::getenv("PATH");
  for (const auto folder : split(path != nullptr ? path : "", ':')) folders.emplace_back(folder);
  for (const fs::path& folder : folders) {
    if (folder.is_absolute() && access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

fs::path heavy_executable(std::string_view name) {
  if (const auto program = find_program(name)) return *program;
  throw UsageError(
      "this needs the built-in models and the table reader ({}), which the wheel and other light "
      "builds leave out. Install leanwatt's conda package instead: `./dev package conda` builds it "
      "in the source folder, and `./dev exec leanwatt` runs the same from there. See "
      "docs/install.md.",
      name);
}

}  // namespace leanwatt

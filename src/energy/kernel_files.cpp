#include "energy/kernel_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/text.h"

namespace leanwatt::energy {

std::optional<std::string> read_text(const std::string& path, size_t enough) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string text;
  std::array<char, 4096> block;
  ssize_t size = 0;
  while (text.size() < enough &&
         (size = TEMP_FAILURE_RETRY(read(file, block.data(), block.size()))) > 0) {
    text.append(block.data(), size);
  }
  close(file);
  if (size < 0) return std::nullopt;
  return text;
}

std::string read_word(const std::string& path) {
  return std::string(trim(read_text(path).value_or("")));
}

std::optional<double> read_number(const std::string& path) { return parse_number(read_word(path)); }

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return names;
  while (const dirent* entry = readdir(folder)) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  closedir(folder);
  std::ranges::sort(names);
  return names;
}

std::optional<std::string_view> field(std::string_view text, std::string_view key) {
  for (size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    if (at > 0 && text[at - 1] != '\n') continue;
    std::string_view rest = text.substr(at + key.size());
    rest = rest.substr(0, rest.find('\n'));
    if (const size_t colon = rest.find(':'); colon != std::string_view::npos) {
      if (trim(rest.substr(0, colon)).empty()) return trim(rest.substr(colon + 1));
    } else if (rest.starts_with(' ')) {
      return trim(rest);
    }
  }
  return std::nullopt;
}

std::optional<double> number_field(std::string_view text, std::string_view key) {
  const std::string_view value = field(text, key).value_or("");
  return parse_number(value.substr(0, value.find(' ')));
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] != ' ' && text[at] != '\n' && text[at] != '\t') continue;
    if (at > start) found.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return found;
}

}  // namespace leanwatt::energy

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leanwatt::energy {

/// A file of /proc or /sys: all of it, or at least its first `enough` bytes. Empty if it cannot be
/// read, and errno then says why.
std::optional<std::string> read_text(const std::string& path, size_t enough = std::string::npos);

/// A file's text without outer white space, or "" if it cannot be read.
std::string read_word(const std::string& path);

/// The one number that a file holds.
std::optional<double> read_number(const std::string& path);

/// The sorted names in a folder. None if it cannot be read.
std::vector<std::string> list_folder(const std::string& path);

/// The rest of the first line that is `key`, then a colon or white space, then a value.
std::optional<std::string_view> field(std::string_view text, std::string_view key);

/// The number that such a value starts with: 512 for "Pss:  512 kB".
std::optional<double> number_field(std::string_view text, std::string_view key);

/// The pieces of `text` between white space. They point into `text`.
std::vector<std::string_view> words(std::string_view text);

}  // namespace leanwatt::energy

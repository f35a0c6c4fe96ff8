#pragma once

#include <filesystem>
#include <string_view>

// The limits that every format of table shares. docs/limits.md lists them.

namespace leanwatt::data {

/// Text packs to a third, and a sparse table to a hundredth. Deflate's best is a thousandth.
inline constexpr size_t max_packing = 300;

/// The most bytes that a file may unpack to: 1 GiB, and `max_packing` times its own size.
size_t max_unpacked_bytes(const std::filesystem::path& file);

// Each throws UsageError. `line` is as in Row.
[[noreturn]] void refuse_unpacked(std::string_view file);
[[noreturn]] void refuse_long_row(std::string_view file, size_t line);

}  // namespace leanwatt::data

#pragma once

#include <cstddef>
#include <string_view>

// Checks made before a library parses a file, since libraries recurse through what they have
// parsed. docs/limits.md lists every limit.

namespace leanwatt {

inline constexpr size_t max_nesting = 100;
inline constexpr size_t max_toml_bytes = 1 << 20;
/// Of a model's config.json and its like.
inline constexpr size_t max_settings_bytes = 16 << 20;

/// Throws UsageError if `what` has more than `most` bytes, which is a whole number of MiB.
void check_size(size_t bytes, size_t most, std::string_view what);

/// Throws UsageError if `what` is nested more than `max_nesting` levels deep.
void check_nesting(size_t depth, std::string_view what);

/// Both checks, for JSON that may be malformed.
void check_json(std::string_view text, size_t most_bytes, std::string_view what);

/// Both checks, for TOML. Only dotted keys count, as toml++ limits the nesting of values itself.
void check_toml(std::string_view text, std::string_view what);

}  // namespace leanwatt

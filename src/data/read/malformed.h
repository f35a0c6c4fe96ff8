#pragma once

#include "core/error.h"

namespace leanwatt::data {

/// A row that makes no sense as the file is being read. Read another way, it may.
class Malformed : public UsageError {
 public:
  Malformed(std::string_view file, size_t at, std::string_view what)
      : UsageError("{}, line {}: {}", file, at, what), line(at) {}

  size_t line;
};

/// The rows make sense, but not where the table starts.
class UnclearStart : public Malformed {
 public:
  using Malformed::Malformed;
};

}  // namespace leanwatt::data

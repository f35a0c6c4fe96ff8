#pragma once

#include <span>

#include "data/write/output.h"

namespace leanwatt::data {

/// Streams a matrix of float32 into NumPy's format. The file appears only when it is finished.
class NpyWriter {
 public:
  NpyWriter(const std::filesystem::path& file, size_t rows, size_t columns);
  void write(std::span<const float> values);
  void finish();

 private:
  PendingFile file_;
  ByteSink sink_;
};

}  // namespace leanwatt::data

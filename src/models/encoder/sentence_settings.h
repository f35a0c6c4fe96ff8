#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/hub/hub.h"

namespace leanwatt::models::encoder {

/// Named as sentence-transformers names them.
enum class Pooling : uint8_t { cls, max, mean, mean_sqrt_len_tokens, lasttoken };

/// How sentence-transformers turns a model's tokens into one vector: its modules.json, and the
/// settings of those modules.
struct SentenceSettings {
  /// Throws UsageError for a module that is not supported.
  explicit SentenceSettings(const ModelFiles& files);

  struct Dense {
    std::filesystem::path weights;
    int64_t width = 0;
    bool bias = true;
    bool tanh = true;
  };

  std::optional<size_t> max_length;
  bool lowercase = false;
  /// Their results are joined.
  std::vector<Pooling> poolings{Pooling::mean};
  std::vector<Dense> dense;
  bool normalize = false;
};

}  // namespace leanwatt::models::encoder

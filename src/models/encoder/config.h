#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/hub/hub.h"

namespace leanwatt::models::encoder {

/// The weights of a layer, in the order of use.
enum Part : uint8_t { key, value, query, mix, mix_norm, up, down, down_norm };
inline constexpr size_t part_count = 8;

/// What sets the architectures apart. Names are those that transformers gives the weights.
struct Family {
  std::string_view model_type;
  /// The class that loads a classifier.
  std::string_view classifier;
  /// What a classifier puts before the names of the encoder's own weights.
  std::string_view prefix;
  std::string_view layers;
  std::array<std::string_view, part_count> parts;
  /// The two layers of the head.
  std::string_view head_hidden, head_output;
  enum class Kind : uint8_t { bert, distilbert, roberta } kind;
};

/// A model's config.json.
struct Config {
  /// Throws UsageError for a model that is not supported.
  explicit Config(const ModelFiles& files);

  /// The most tokens that a text can have.
  [[nodiscard]] size_t longest_text() const { return positions - first_position; }

  /// Writes it again, as that of a classifier of `new_classes`.
  void save(const std::filesystem::path& folder, const std::vector<std::string>& new_classes) const;

  const Family* family = nullptr;
  int64_t vocabulary = 0, positions = 0, token_types = 0;
  int64_t layers = 0, width = 0, heads = 0, inner_width = 0;
  /// RoBERTa gives its padding token the position `padding_id`, and counts on from there.
  int64_t padding_id = -1, first_position = 0;
  double epsilon = 0, dropout = 0;
  /// Empty unless the model gives each text one class.
  std::vector<std::string> classes;

 private:
  std::string text_;
};

}  // namespace leanwatt::models::encoder

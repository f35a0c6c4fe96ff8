#pragma once

#include <ATen/core/Tensor.h>

#include <array>
#include <string>

#include "models/encoder/config.h"
#include "models/tokenizer/tokenizer.h"
#include "models/weights/safetensors.h"

namespace leanwatt::models::encoder {

/// A linear layer, a layer normalisation, or a table of embeddings, which has no bias.
struct Module {
  /// In a saved classifier, before ".weight" and ".bias".
  std::string name;
  at::Tensor weight, bias;
};

/// By Part.
using Layer = std::array<Module, part_count>;

struct Embeddings {
  /// DistilBERT's `types` has no weight.
  Module positions, types, norm;
};

struct Head {
  Module hidden, output;
};

/// A model as it is stored. Weights are read when they are asked for, and where `options` allows
/// they share the file's mapping. Every call throws UsageError if the files do not fit together.
class Pretrained {
 public:
  explicit Pretrained(const ModelFiles& files);

  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const Tokenizer& tokenizer() const { return tokenizer_; }

  /// Without the word vectors, which are most of a model and of which a text needs few.
  [[nodiscard]] Embeddings embeddings(at::TensorOptions options) const;
  [[nodiscard]] Module words(at::TensorOptions options) const;
  /// Those of some tokens, in fp32, read from the file each time.
  [[nodiscard]] at::Tensor word_vectors(std::span<const int64_t> ids) const;
  [[nodiscard]] Layer layer(int64_t index, at::TensorOptions options) const;

  /// `name` is the one in a classifier, though the file may be of a bare encoder.
  [[nodiscard]] bool has(std::string_view name) const;
  /// A weight of this shape, and a bias for each of its rows.
  [[nodiscard]] Module module(std::string_view name, at::IntArrayRef shape,
                              at::TensorOptions options) const;

  /// Gives back the memory of all that was read. No weight may have been changed.
  void release_memory() const;

 private:
  [[nodiscard]] std::string stored_name(std::string name) const;
  [[nodiscard]] const TensorView& view(const std::string& name, at::IntArrayRef shape) const;
  [[nodiscard]] Module table(std::string_view kind, int64_t rows, at::TensorOptions options) const;
  [[nodiscard]] std::string embeddings_name(std::string_view part) const;
  [[nodiscard]] at::Tensor read(const std::string& name, at::IntArrayRef shape,
                                at::TensorOptions options) const;

  Config config_;
  Safetensors weights_;
  Tokenizer tokenizer_;
};

}  // namespace leanwatt::models::encoder

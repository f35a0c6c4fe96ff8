#include "models/encoder/pretrained.h"

#include "models/weights/tensors.h"

namespace leanwatt::models::encoder {

Pretrained::Pretrained(const ModelFiles& files)
    : config_(files), weights_(files.require("model.safetensors")), tokenizer_(files) {
  if (std::cmp_greater(tokenizer_.id_count(), config_.vocabulary)) {
    throw UsageError(
        "the tokenizer of {} has {} tokens, but its model knows {}. Use the tokenizer that the "
        "model was trained with.",
        files.name(), tokenizer_.id_count(), config_.vocabulary);
  }
  if (tokenizer_.special_count() >= config_.longest_text()) {
    throw UsageError("{} has {} positions, which leaves none for a text. Use another model.",
                     files.name(), config_.positions);
  }
}

Embeddings Pretrained::embeddings(at::TensorOptions options) const {
  return {table("position_embeddings", config_.positions, options),
          table("token_type_embeddings", config_.token_types, options),
          module(embeddings_name("LayerNorm"), {config_.width}, options)};
}

Module Pretrained::words(at::TensorOptions options) const {
  return table("word_embeddings", config_.vocabulary, options);
}

at::Tensor Pretrained::word_vectors(std::span<const int64_t> ids) const {
  const TensorView& all =
      view(embeddings_name("word_embeddings.weight"), {config_.vocabulary, config_.width});
  const at::Tensor rows =
      at::empty({std::ssize(ids), config_.width}, scalar_types.at(std::to_underlying(all.dtype)));
  const size_t size = all.bytes.size() / config_.vocabulary;
  for (auto* row = static_cast<std::byte*>(rows.data_ptr()); const int64_t id : ids) {
    weights_.mapping()->copy(all.bytes.subspan(id * size, size), std::exchange(row, row + size));
  }
  return rows.to(at::kFloat);
}

Layer Pretrained::layer(int64_t index, at::TensorOptions options) const {
  const Family& family = *config_.family;
  Layer layer;
  for (size_t part = 0; part < part_count; ++part) {
    std::vector shape{part == up ? config_.inner_width : config_.width};
    if (part != mix_norm && part != down_norm) {
      shape.push_back(part == down ? config_.inner_width : config_.width);
    }
    layer[part] =
        module(fmt::format("{}{}.{}.{}", family.prefix, family.layers, index, family.parts[part]),
               shape, options);
  }
  return layer;
}

bool Pretrained::has(std::string_view name) const {
  return weights_.contains(stored_name(fmt::format("{}.weight", name)));
}

Module Pretrained::module(std::string_view name, at::IntArrayRef shape,
                          at::TensorOptions options) const {
  const std::string own(name);
  return {own, read(own + ".weight", shape, options), read(own + ".bias", {shape[0]}, options)};
}

void Pretrained::release_memory() const { release_pages(weights_.mapping()->bytes()); }

std::string Pretrained::stored_name(std::string name) const {
  const std::string_view prefix = config_.family->prefix;
  const bool bare = weights_.contains("embeddings.word_embeddings.weight");
  if (bare && name.starts_with(prefix)) name.erase(0, prefix.size());
  // The first BERT models have TensorFlow's names.
  const std::string start = name.substr(0, name.rfind('.'));
  const std::string early = start + (name.ends_with(".bias") ? ".beta" : ".gamma");
  return weights_.contains(early) ? early : name;
}

const TensorView& Pretrained::view(const std::string& name, at::IntArrayRef shape) const {
  const TensorView& stored = weights_.at(stored_name(name), shape);
  if (stored.dtype <= Dtype::bf16) return stored;
  throw UsageError("{} in {} holds whole numbers. Use a model that is not quantised.", name,
                   weights_.path().string());
}

Module Pretrained::table(std::string_view kind, int64_t rows, at::TensorOptions options) const {
  if (rows == 0) return {};
  const std::string name = embeddings_name(kind);
  return {name, read(name + ".weight", {rows, config_.width}, options)};
}

std::string Pretrained::embeddings_name(std::string_view part) const {
  return fmt::format("{}embeddings.{}", config_.family->prefix, part);
}

at::Tensor Pretrained::read(const std::string& name, at::IntArrayRef shape,
                            at::TensorOptions options) const {
  std::ignore = view(name, shape);
  return read_tensor(weights_, stored_name(name)).to(options);
}

}  // namespace leanwatt::models::encoder

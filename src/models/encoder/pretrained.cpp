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
  const std::string start = fmt::format("{}embeddings.", config_.family->prefix);
  const auto table = [&](const char* kind, int64_t rows) -> Module {
    const std::string name = start + kind + "_embeddings";
    if (rows == 0) return {};
    return {name, read(name + ".weight", {rows, config_.width}, options)};
  };
  return {table("word", config_.vocabulary), table("position", config_.positions),
          table("token_type", config_.token_types),
          module(start + "LayerNorm", {config_.width}, options)};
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

at::Tensor Pretrained::read(const std::string& name, at::IntArrayRef shape,
                            at::TensorOptions options) const {
  const at::Tensor stored = read_tensor(weights_, stored_name(name), shape);
  if (!stored.is_floating_point()) {
    throw UsageError("{} in {} holds whole numbers. Use a model that is not quantised.", name,
                     weights_.path().string());
  }
  return stored.to(options);
}

}  // namespace leanwatt::models::encoder

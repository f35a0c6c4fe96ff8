#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "models/weights/safetensors.h"

// Safetensors files as LibTorch's tensors. Whoever includes this links `torch`.

namespace leanwatt::models {

/// In the order of Dtype.
inline constexpr std::array scalar_types{at::kDouble, at::kFloat, at::kHalf,  at::kBFloat16,
                                         at::kLong,   at::kInt,   at::kShort, at::kChar,
                                         at::kByte,   at::kBool};

/// A CPU tensor of the stored type. It shares the file's mapping, which it keeps alive, unless its
/// bytes are unaligned. Writing to it never changes the file. Throws UsageError.
inline at::Tensor read_tensor(const Safetensors& file, const std::string& name) {
  const TensorView& view = file.at(name);
  const auto type = scalar_types.at(static_cast<size_t>(view.dtype));
  if (reinterpret_cast<uintptr_t>(view.bytes.data()) % c10::elementSize(type) == 0) {
    return at::from_blob(view.bytes.data(), view.shape, [mapping = file.mapping()](void*) {}, type);
  }
  at::Tensor copy = at::empty(view.shape, type);
  std::ranges::copy(view.bytes, static_cast<std::byte*>(copy.data_ptr()));
  release_pages(view.bytes);
  return copy;
}

/// The same, and UsageError unless the tensor has this shape.
inline at::Tensor read_tensor(const Safetensors& file, const std::string& name,
                              at::IntArrayRef shape) {
  std::ignore = file.at(name, {shape.data(), shape.size()});
  return read_tensor(file, name);
}

/// Writes tensors of any device and layout. See write_safetensors.
inline void write_tensors(const std::filesystem::path& path,
                          std::map<std::string, at::Tensor> tensors,
                          const Metadata& metadata = {}) {
  std::map<std::string, TensorView> views;
  for (auto& [name, tensor] : tensors) {
    tensor = tensor.detach().cpu().contiguous();
    const auto* type = std::ranges::find(scalar_types, tensor.scalar_type());
    if (type == scalar_types.end()) throw Error("safetensors cannot hold the type of {}.", name);
    views[name] = {static_cast<Dtype>(type - scalar_types.begin()),
                   tensor.sizes().vec(),
                   {static_cast<std::byte*>(tensor.data_ptr()), tensor.nbytes()}};
  }
  write_safetensors(path, views, metadata);
}

}  // namespace leanwatt::models

#include "models/weights/safetensors.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"

namespace leanwatt::models {
namespace {

struct DtypeFacts {
  std::string_view name;
  size_t bytes;
};

// In the order of Dtype.
constexpr auto dtypes = std::to_array<DtypeFacts>({{"F64", 8},
                                                   {"F32", 4},
                                                   {"F16", 2},
                                                   {"BF16", 2},
                                                   {"I64", 8},
                                                   {"I32", 4},
                                                   {"I16", 2},
                                                   {"I8", 1},
                                                   {"U8", 1},
                                                   {"BOOL", 1}});

const DtypeFacts& facts(Dtype dtype) { return dtypes.at(static_cast<size_t>(dtype)); }

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view cause) {
  throw UsageError("{} is not a usable safetensors file: {}. Download or save it again.",
                   path.string(), cause);
}

std::string_view header_of(const std::filesystem::path& path, std::string_view file) {
  if (file.starts_with("version https://git-lfs")) {
    throw UsageError("{} is a Git LFS pointer, not the weights. Run `git lfs pull` beside it.",
                     path.string());
  }
  uint64_t length = 0;
  if (file.size() <= sizeof length) refuse(path, fmt::format("it has {} bytes", file.size()));
  std::memcpy(&length, file.data(), sizeof length);
  file.remove_prefix(sizeof length);
  if (file.front() != '{') refuse(path, "it does not begin with a header");
  if (length > file.size()) refuse(path, "it is cut short within its header");
  constexpr size_t max_header_bytes = 100 << 20;
  check_json(file.substr(0, length), max_header_bytes, "the header of " + path.string());
  return file.substr(0, length);
}

TensorView view_of(const std::filesystem::path& path, const std::string& name,
                   const nlohmann::json& entry, std::span<std::byte> data) {
  const auto type = entry.at("dtype").get<std::string>();
  const auto* known = std::ranges::find(dtypes, type, &DtypeFacts::name);
  if (known == dtypes.end()) refuse(path, fmt::format("{} has the unknown type {}", name, type));
  TensorView view{static_cast<Dtype>(known - dtypes.begin()),
                  entry.at("shape").get<std::vector<int64_t>>()};
  const auto [begin, end] = entry.at("data_offsets").get<std::array<uint64_t, 2>>();
  size_t size = known->bytes;
  bool sound = begin <= end;
  for (const int64_t extent : view.shape) {
    sound = sound && extent >= 0 && !__builtin_mul_overflow(size, extent, &size);
  }
  if (!sound || size != end - begin) {
    refuse(path, fmt::format("the bytes of {} do not fit its shape {}", name, view.shape));
  }
  if (end > data.size()) refuse(path, fmt::format("it is cut short before the end of {}", name));
  view.bytes = data.subspan(begin, size);
  return view;
}

}  // namespace

Safetensors::Safetensors(const std::filesystem::path& path)
    : path_(path), file_(std::make_shared<MappedFile>(path)) {
  const auto header = header_of(path, file_->text());
  const auto data = file_->bytes().subspan(sizeof(uint64_t) + header.size());
  try {
    const auto entries = nlohmann::json::parse(header);
    for (const auto& [name, entry] : entries.items()) {
      if (name != "__metadata__") {
        tensors_.emplace(name, view_of(path, name, entry, data));
      } else if (!entry.is_null()) {
        metadata_ = entry.get<Metadata>();
      }
    }
  } catch (const nlohmann::json::exception& error) {
    refuse(path, fmt::format("its header is malformed ({})", error.what()));
  }
  std::vector<std::pair<const std::byte*, size_t>> parts;
  parts.reserve(tensors_.size());
  for (const auto& [name, view] : tensors_)
    parts.emplace_back(view.bytes.data(), view.bytes.size());
  std::ranges::sort(parts);
  const std::byte* next = data.data();
  for (const auto& [start, size] : parts) {
    if (start != next) refuse(path, "its tensors overlap or leave a gap");
    next += size;
  }
  if (next != data.data() + data.size()) refuse(path, "it has bytes after its last tensor");
}

const TensorView& Safetensors::at(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) {
    throw UsageError("{} has no tensor {}, so it holds another model's weights.", path_.string(),
                     name);
  }
  return found->second;
}

const TensorView& Safetensors::at(const std::string& name, std::span<const int64_t> shape) const {
  const auto& view = at(name);
  if (!std::ranges::equal(view.shape, shape)) {
    throw UsageError("{} in {} has the shape {}, but this model needs {}.", name, path_.string(),
                     view.shape, shape);
  }
  return view;
}

void write_safetensors(const std::filesystem::path& path,
                       const std::map<std::string, TensorView>& tensors, const Metadata& metadata) {
  nlohmann::json entries{{"__metadata__", metadata}};
  entries["__metadata__"]["format"] = "pt";
  std::vector<std::string_view> pieces(2);
  size_t offset = 0;
  // Wide types go first, so that every tensor is aligned.
  for (const size_t width : {8, 4, 2, 1}) {
    for (const auto& [name, view] : tensors) {
      if (facts(view.dtype).bytes != width) continue;
      entries[name] = {{"dtype", facts(view.dtype).name},
                       {"shape", view.shape},
                       {"data_offsets", {offset, offset + view.bytes.size()}}};
      offset += view.bytes.size();
      pieces.emplace_back(reinterpret_cast<const char*>(view.bytes.data()), view.bytes.size());
    }
  }
  std::string header = entries.dump();
  constexpr size_t cache_line = 64;
  while ((sizeof(uint64_t) + header.size()) % cache_line != 0) header += ' ';
  const uint64_t length = header.size();
  pieces[0] = {reinterpret_cast<const char*>(&length), sizeof length};
  pieces[1] = header;
  write_file(path, pieces);
}

}  // namespace leanwatt::models

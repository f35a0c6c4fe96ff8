#include "models/encoder/sentence_settings.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/limits.h"
#include "models/weights/files.h"

namespace leanwatt::models::encoder {
namespace {

struct PoolingNames {
  std::string_view mode;
  /// What older files set to true, after "pooling_mode_".
  std::string_view flag;
};

// In the order of Pooling, and then one that is not supported.
constexpr auto pooling_names =
    std::to_array<PoolingNames>({{"cls", "cls_token"},
                                 {"max", "max_tokens"},
                                 {"mean", "mean_tokens"},
                                 {"mean_sqrt_len_tokens", "mean_sqrt_len_tokens"},
                                 {"lasttoken", "lasttoken"},
                                 {"weightedmean", "weightedmean_tokens"}});

[[noreturn]] void refuse(const ModelFiles& files, std::string_view what) {
  throw UsageError(
      "{} makes its sentence embeddings with {}, which is not supported. Use another model, such "
      "as "
      "sentence-transformers/all-MiniLM-L6-v2.",
      files.name(), what);
}

std::vector<Pooling> poolings_of(const ModelFiles& files, const Json& config) {
  Json modes = config.value("pooling_mode", Json::array());
  if (modes.is_string()) modes = Json::array({modes});
  if (modes.empty()) {
    for (const auto& [mode, flag] : pooling_names) {
      if (config.value(fmt::format("pooling_mode_{}", flag), false)) modes.push_back(mode);
    }
  }
  std::vector<Pooling> poolings;
  for (const std::string mode : modes) {
    const auto* known = std::ranges::find(pooling_names, mode, &PoolingNames::mode);
    if (known >= &pooling_names.back()) refuse(files, fmt::format("the pooling '{}'", mode));
    poolings.push_back(static_cast<Pooling>(known - pooling_names.begin()));
  }
  if (poolings.empty()) refuse(files, "no pooling");
  return poolings;
}

SentenceSettings::Dense dense_of(const ModelFiles& files, const std::string& folder) {
  const Json config = read_json_object(files.require(folder + "/config.json"));
  const std::string activation = config.value("activation_function", ".Tanh");
  const bool tanh = activation.ends_with(".Tanh");
  if (!tanh && !activation.ends_with(".Identity")) refuse(files, activation);
  return {files.require(folder + "/model.safetensors"), config.at("out_features"),
          config.value("bias", true), tanh};
}

}  // namespace

SentenceSettings::SentenceSettings(const ModelFiles& files) try {
  const auto modules = files.find("modules.json");
  if (!modules) return;
  if (const auto path = files.find("sentence_bert_config.json")) {
    const Json config = read_json_object(*path);
    const Json length = config.value("max_seq_length", Json());
    if (!length.is_null()) max_length = length.get<size_t>();
    lowercase = config.value("do_lower_case", false);
  }
  const MappedFile listed(*modules);
  check_json(listed.text(), max_settings_bytes, modules->string());
  for (const Json& module : Json::parse(listed.text())) {
    const std::string type = module.at("type"), folder = module.at("path");
    if (type.ends_with(".Pooling")) {
      poolings = poolings_of(files, read_json_object(files.require(folder + "/config.json")));
    } else if (type.ends_with(".Dense") && !normalize) {
      dense.push_back(dense_of(files, folder));
    } else if (type.ends_with(".Normalize")) {
      normalize = true;
    } else if (!type.ends_with(".Transformer")) {
      refuse(files, type);
    }
  }
} catch (const Json::exception& error) {
  throw UsageError("the sentence-transformers settings of {} are malformed ({}). Save them again.",
                   files.name(), error.what());
}

}  // namespace leanwatt::models::encoder

#include "models/encoder/config.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "models/weights/files.h"

namespace leanwatt::models::encoder {
namespace {

using Kind = Family::Kind;

constexpr std::array<std::string_view, part_count> bert_parts{"attention.self.key",
                                                              "attention.self.value",
                                                              "attention.self.query",
                                                              "attention.output.dense",
                                                              "attention.output.LayerNorm",
                                                              "intermediate.dense",
                                                              "output.dense",
                                                              "output.LayerNorm"};
constexpr std::array<std::string_view, part_count> distilbert_parts{
    "attention.k_lin", "attention.v_lin", "attention.q_lin", "attention.out_lin",
    "sa_layer_norm",   "ffn.lin1",        "ffn.lin2",        "output_layer_norm"};

constexpr auto families = std::to_array<Family>({
    {"bert", "BertForSequenceClassification", "bert.", "encoder.layer", bert_parts,
     "bert.pooler.dense", "classifier", Kind::bert},
    {"distilbert", "DistilBertForSequenceClassification", "distilbert.", "transformer.layer",
     distilbert_parts, "pre_classifier", "classifier", Kind::distilbert},
    {"roberta", "RobertaForSequenceClassification", "roberta.", "encoder.layer", bert_parts,
     "classifier.dense", "classifier.out_proj", Kind::roberta},
    {"xlm-roberta", "XLMRobertaForSequenceClassification", "roberta.", "encoder.layer", bert_parts,
     "classifier.dense", "classifier.out_proj", Kind::roberta},
});

/// transformers leaves a setting out, or null, when it has its usual value.
template <typename T>
T setting(const Json& json, const char* name, const T& usual) {
  return json.contains(name) && !json[name].is_null() ? json[name].get<T>() : usual;
}

const Family& family_of(const Json& json, const std::string& model) {
  const auto require = [&]<typename T>(const char* name, const T& supported) {
    if (setting(json, name, supported) == supported) return;
    throw UsageError("{} has {} {}, but only {} is supported. Use another model.", model, name,
                     json[name].dump(), Json(supported).dump());
  };
  const auto type = setting<std::string>(json, "model_type", "");
  const auto* family = std::ranges::find(families, type, &Family::model_type);
  if (family == families.end()) {
    throw UsageError(
        "{} has the architecture '{}'. The supported encoders are BERT, MiniLM, DistilBERT, "
        "RoBERTa "
        "and XLM-RoBERTa, such as sentence-transformers/all-MiniLM-L6-v2.",
        model, type);
  }
  require(family->kind == Kind::distilbert ? "activation" : "hidden_act", std::string("gelu"));
  require("position_embedding_type", std::string("absolute"));
  require("is_decoder", false);
  return *family;
}

std::vector<std::string> classes_of(const Json& json) {
  const auto architectures = setting<std::vector<std::string>>(json, "architectures", {});
  const std::string single = "single_label_classification";
  if (architectures.empty() || !architectures[0].ends_with("ForSequenceClassification") ||
      setting(json, "problem_type", single) != single) {
    return {};
  }
  const Json names = setting(json, "id2label", Json{{"0", "LABEL_0"}, {"1", "LABEL_1"}});
  std::vector<std::string> classes;
  for (size_t id = 0; id < names.size() && names.size() > 1; ++id) {
    const Json& name = names.at(std::to_string(id));
    classes.push_back(name.is_string() ? name.get<std::string>() : name.dump());
  }
  return classes;
}

}  // namespace

Config::Config(const ModelFiles& files) {
  const auto path = files.require("config.json");
  const Json json = read_json_object(path);
  text_ = json.dump();
  const auto size = [&](const char* name, int64_t usual, int64_t least = 1) {
    constexpr int64_t most = 1 << 24;
    const int64_t given = setting(json, name, usual);
    if (given >= least && given <= most) return given;
    throw UsageError("{} in {} is {}, but must be from {} to {}.", name, path.string(), given,
                     least, most);
  };
  try {
    family = &family_of(json, files.name());
    const bool distilled = family->kind == Kind::distilbert;
    if (family->kind == Kind::roberta) padding_id = size("pad_token_id", 1, 0);
    first_position = padding_id + 1;
    vocabulary = size("vocab_size", 30522);
    positions = size("max_position_embeddings", 512, first_position + 3);
    token_types = distilled ? 0 : size("type_vocab_size", 2);
    layers = distilled ? size("n_layers", 6) : size("num_hidden_layers", 12);
    width = size(distilled ? "dim" : "hidden_size", 768);
    heads = size(distilled ? "n_heads" : "num_attention_heads", 12);
    inner_width = size(distilled ? "hidden_dim" : "intermediate_size", 3072);
    epsilon = distilled ? 1e-12 : setting(json, "layer_norm_eps", 1e-12);
    dropout = setting(json, distilled ? "dropout" : "hidden_dropout_prob", 0.1);
    classes = classes_of(json);
  } catch (const Json::exception& error) {
    throw UsageError("{} is malformed ({}). Download or save it again.", path.string(),
                     error.what());
  }
  if (width % heads != 0) {
    throw UsageError("{} has {} attention heads, which must divide its hidden size of {}.",
                     path.string(), heads, width);
  }
}

void Config::save(const std::filesystem::path& folder,
                  const std::vector<std::string>& new_classes) const {
  Json json = Json::parse(text_);
  for (const char* name : {"_name_or_path", "_num_labels", "num_labels", "id2label", "label2id",
                           "finetuning_task", "auto_map", "torch_dtype"}) {
    json.erase(name);
  }
  json["architectures"] = {family->classifier};
  json["problem_type"] = "single_label_classification";
  json["dtype"] = "float32";
  for (size_t id = 0; id < new_classes.size(); ++id) {
    json["id2label"][std::to_string(id)] = new_classes[id];
    json["label2id"][new_classes[id]] = id;
  }
  write_json(folder / "config.json", json);
}

}  // namespace leanwatt::models::encoder

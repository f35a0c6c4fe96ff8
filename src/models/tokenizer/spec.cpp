#include "models/tokenizer/spec.h"

#include <array>
#include <boost/json/src.hpp>

#include "core/files.h"
#include "core/limits.h"
#include "core/text.h"

namespace leanwatt::models::tokenizer {
namespace {

namespace json = boost::json;

constexpr auto settings_file = "tokenizer_config.json";
constexpr size_t max_file_bytes = 256 << 20;

std::unique_ptr<MappedFile> map_file(const std::filesystem::path& path) {
  auto file = std::make_unique<MappedFile>(path);
  check_size(file->text().size(), max_file_bytes, path.filename().string());
  return file;
}

Spec parse(const MappedFile& file) {
  const json::parse_options options{.max_depth = max_nesting,
                                    .numbers = json::number_precision::precise,
                                    .allow_infinity_and_nan = true};
  std::string_view content = file.text();
  if (content.starts_with("\xEF\xBB\xBF")) content.remove_prefix(3);
  return json::parse(content, json::make_shared_resource<json::monotonic_resource>(), options);
}

std::vector<std::string_view> lines(const MappedFile& file) {
  auto all = split(file.text(), '\n');
  if (!all.empty() && all.back().empty()) all.pop_back();
  for (auto& line : all) line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  return all;
}

/// Special tokens by their key in tokenizer_config.json.
using Specials = std::map<std::string_view, std::string_view>;

/// Gives `spec`, which has a model, the special tokens that bare vocabulary files leave unsaid.
void add_special_tokens(Spec& spec, const Spec& settings, Specials specials) {
  const Spec& vocabulary = spec.at("model").at("vocab");
  json::array added;
  for (auto& [key, content] : specials) {
    const Spec& given = field(settings, key);
    content = given.is_string() ? text(settings, key) : text(given, "content", content);
    if (const Spec& id = field(vocabulary, content); !id.is_null()) {
      added.push_back({{"id", id}, {"content", content}, {"lstrip", flag(given, "lstrip", false)}});
    }
  }
  if (const auto* listed = field(settings, "added_tokens_decoder").if_object()) {
    for (const auto& [id, token] : *listed) {
      added.emplace_back(token).as_object()["id"] = std::stoi(id);
    }
  }
  const auto with_id = [&](std::string_view key) {
    const Spec& id = field(vocabulary, specials[key]);
    if (id.is_null()) throw UsageError("its vocabulary lacks '{}'", specials[key]);
    return json::array{specials[key], id};
  };
  const Spec around{
      {"type", "BertProcessing"}, {"cls", with_id("cls_token")}, {"sep", with_id("sep_token")}};
  spec.as_object()["post_processor"] = around;
  spec.as_object()["added_tokens"] = added;
}

Spec word_piece_spec(const MappedFile& vocabulary, const Spec& settings) {
  json::object ids;
  for (int id = 0; const auto line : lines(vocabulary)) ids[line] = id++;
  Spec spec{
      {"normalizer", {{"type", "BertNormalizer"}}},
      {"pre_tokenizer", {{"type", "BertPreTokenizer"}}},
      {"model", {{"type", "WordPiece"}, {"unk_token", text(settings, "unk_token", "[UNK]")}}}};
  spec.at("model").as_object()["vocab"] = std::move(ids);
  add_special_tokens(spec, settings,
                     {{"cls_token", "[CLS]"},
                      {"sep_token", "[SEP]"},
                      {"unk_token", "[UNK]"},
                      {"pad_token", "[PAD]"},
                      {"mask_token", "[MASK]"}});
  return spec;
}

Spec byte_pair_spec(const MappedFile& vocabulary, const MappedFile& merges, const Spec& settings) {
  json::array pairs;
  for (const auto line : lines(merges)) {
    if (!line.starts_with("#version")) pairs.emplace_back(line);
  }
  Spec spec{{"pre_tokenizer", {{"type", "ByteLevel"}, {"add_prefix_space", false}}},
            {"model", {{"type", "BPE"}, {"vocab", parse(vocabulary)}, {"merges", pairs}}}};
  add_special_tokens(spec, settings,
                     {{"cls_token", "<s>"},
                      {"sep_token", "</s>"},
                      {"unk_token", "<unk>"},
                      {"pad_token", "<pad>"},
                      {"mask_token", "<mask>"}});
  return spec;
}

/// Makes both files say the same. Where they differ, the settings win.
void reconcile(Spec& spec, Spec& settings) {
  const auto named = text(settings, "tokenizer_class");
  if (named == "PreTrainedTokenizerFast" || named == "TokenizersBackend") return;
  if (named.contains("Japanese") || named.starts_with("Bertweet") || named.starts_with("Phobert")) {
    unsupported("tokenizer class", named);
  }
  const auto agree = [&](const char* part, std::string_view type, const char* key,
                         const char* setting) {
    if (text(field(spec, part), "type") != type) return;
    if (const auto* given = settings.as_object().if_contains(setting)) {
      spec.at(part).as_object()[key] = *given;
    } else if (const auto* own = spec.at(part).as_object().if_contains(key)) {
      settings.as_object()[setting] = *own;
    }
  };
  agree("normalizer", "BertNormalizer", "lowercase", "do_lower_case");
  agree("normalizer", "BertNormalizer", "strip_accents", "strip_accents");
  agree("normalizer", "BertNormalizer", "handle_chinese_chars", "tokenize_chinese_chars");
  agree("pre_tokenizer", "ByteLevel", "add_prefix_space", "add_prefix_space");
}

Spec read_settings(const ModelFiles& model) {
  const auto path = model.find(settings_file);
  return path ? parse(*map_file(*path)).as_object() : json::object{};
}

Spec read_spec(const ModelFiles& model, Source& source) {
  const auto open = [&](const std::string& name) -> const MappedFile* {
    const auto path = model.find(name);
    return path ? (source.files[name] = map_file(*path)).get() : nullptr;
  };
  if (const auto* whole = open("tokenizer.json")) return parse(*whole);
  if (const auto* words = open("vocab.txt")) return word_piece_spec(*words, source.settings);
  const auto* vocabulary = open("vocab.json");
  const auto* merges = vocabulary != nullptr ? open("merges.txt") : nullptr;
  if (merges != nullptr) return byte_pair_spec(*vocabulary, *merges, source.settings);
  throw UsageError(
      "there is no tokenizer.json. Load the tokenizer with transformers, call save_pretrained, and "
      "put that file beside the weights");
}

}  // namespace

Source::Source(const ModelFiles& model)
    : settings(read_settings(model)), spec(read_spec(model, *this)) {
  reconcile(*spec, settings);
}

void Source::save(const std::filesystem::path& folder, size_t max_length) const {
  // An earlier model's tokenizer.json would be read in place of bare vocabulary files.
  if (!files.contains("tokenizer.json")) std::filesystem::remove(folder / "tokenizer.json");
  for (const auto& [name, file] : files) write_file(folder / name, file->text());
  json::object saved(settings.as_object(), json::storage_ptr());
  saved["model_max_length"] = max_length;
  for (const char* key : {"name_or_path", "special_tokens_map_file", "tokenizer_file"}) {
    saved.erase(key);
  }
  const std::string content = json::serialize(saved) + "\n";
  write_file(folder / settings_file, content);
}

const Spec& field(const Spec& spec, std::string_view key) {
  static const Spec none;
  const Spec* found = spec.is_object() ? spec.get_object().if_contains(key) : nullptr;
  return found != nullptr ? *found : none;
}

bool flag(const Spec& spec, std::string_view key, bool otherwise) {
  const Spec& value = field(spec, key);
  return value.is_null() ? otherwise : value.as_bool();
}

std::string_view text(const Spec& spec, std::string_view key, std::string_view otherwise) {
  const Spec& value = field(spec, key);
  return value.is_string() ? std::string_view(value.get_string()) : otherwise;
}

int32_t token_id(const Spec& spec) {
  const auto id = spec.to_number<int32_t>();
  if (id < 0) throw std::out_of_range("a token's id is negative");
  return id;
}

}  // namespace leanwatt::models::tokenizer

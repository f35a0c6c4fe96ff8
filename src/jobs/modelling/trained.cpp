#include "jobs/modelling/trained.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "core/files.h"
#include "jobs/modelling/choices.h"
#include "jobs/modelling/families.h"

namespace leanwatt::jobs {
namespace {

Json to_json(const models::Recipe& recipe) {
  Json json;
  const auto add = [&](const char* key, const auto& value) {
    if (value) json[key] = *value;
  };
  add("epochs", recipe.epochs);
  add("batch_size", recipe.batch_size);
  add("lr", recipe.lr);
  add("optimizer", recipe.optimizer.transform(optimizer_name));
  add("dropout", recipe.dropout);
  add("l1", recipe.l1);
  add("l2", recipe.l2);
  add("vocabulary_size", recipe.vocabulary_size);
  add("max_length", recipe.max_length);
  if (!recipe.weights.value_or("").empty()) add("weights", recipe.weights);
  json["seed"] = recipe.seed;
  return json;
}

Json to_json(const Epoch& epoch) {
  Json json = {{"epoch", epoch.number}, {"train_loss", epoch.loss}};
  if (!epoch.validation) return json;
  json["loss"] = epoch.validation->loss;
  json["accuracy"] = epoch.validation->scores.accuracy();
  json["f1"] = epoch.validation->scores.macro_f1();
  return json;
}

/// Markdown that shows `text` as it is, on one line.
std::string as_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>&|#!~$").contains(c)) escaped += '\\';
    escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

/// A card is published, so it gives a folder by its name alone.
std::string public_name(const std::string& model) {
  return std::filesystem::is_directory(model) ? name_alone(model) : model;
}

std::string front_matter(const Trained& trained) {
  const Family family = family_of(trained.model);
  const std::string base =
      family == Family::encoder ? trained.model : trained.recipe.weights.value_or("");
  std::string yaml = fmt::format("tags: [leanwatt]\npipeline_tag: {}-classification\n",
                                 family == Family::efficientnet ? "image" : "text");
  if (family == Family::encoder) yaml += "library_name: transformers\n";
  if (family == Family::efficientnet) yaml += "library_name: timm\n";
  if (!base.empty() && !std::filesystem::is_directory(base)) {
    yaml += fmt::format("base_model: {}\n", Json(base).dump());
  }
  if (!trained.bill) return yaml;
  return yaml + model_card_block(*trained.bill, training_type(trained.model, trained.recipe));
}

std::string model_card(const Trained& trained) {
  std::string card = fmt::format(
      "---\n{}---\n\n# A classifier built on {}\n\nTrained by leanwatt " LEANWATT_VERSION
      " on {} examples.\n\nClasses: {}.\n",
      front_matter(trained), as_text(public_name(trained.model)), trained.examples,
      fmt::join(trained.classes | std::views::transform(as_text), ", "));
  if (trained.collapsed) card += "\n**Training collapsed: it does no better than guessing.**\n";
  if (const auto& validation = trained.kept.validation) {
    card += fmt::format("\nOn {} validation examples: accuracy {:.4f}, macro F1 {:.4f}.\n",
                        validation->scores.examples(), validation->scores.accuracy(),
                        validation->scores.macro_f1());
  }
  if (trained.bill) card += fmt::format("\nCost of training: {}\n", summary(*trained.bill));
  card += fmt::format("\n| setting | value |\n| --- | --- |\n| saved after epoch | {} |\n",
                      trained.kept.number);
  const Json recipe = to_json(trained.recipe);
  for (const auto& [key, value] : recipe.items()) {
    const std::string shown = !value.is_string() ? value.dump() : value.get<std::string>();
    card +=
        fmt::format("| {} | {} |\n", key, as_text(key == "weights" ? public_name(shown) : shown));
  }
  return card;
}

}  // namespace

std::string_view training_type(const std::string& model, const models::Recipe& recipe) {
  const bool is_pretrained =
      family_of(model) == Family::encoder || !recipe.weights.value_or("").empty();
  return is_pretrained ? "fine-tuning" : "pre-training";
}

Json to_json(const Trained& trained) {
  Json json = trained.bill ? to_json(*trained.bill) : Json::object();
  json["model"] = trained.model;
  json["classes"] = trained.classes;
  json["examples"] = trained.examples;
  json["validation_examples"] =
      trained.kept.validation ? trained.kept.validation->scores.examples() : 0;
  json["recipe"] = to_json(trained.recipe);
  json.update(to_json(trained.kept));
  json["collapsed"] = trained.collapsed;
  json["history"] = Json::array();
  for (const Epoch& epoch : trained.history) json["history"].push_back(to_json(epoch));
  return json;
}

void publish(PendingModel& pending, const Trained& trained, const Lesson& lesson) {
  write_file(pending.folder() / "README.md", model_card(trained));
  Json facts = {{"columns", lesson.columns}, {"text_columns", lesson.text_columns}};
  if (!lesson.origin.empty()) facts["origin"] = lesson.origin;
  facts["training"] = to_json(trained);
  facts["training"]["model"] = public_name(trained.model);
  Json& recipe = facts["training"]["recipe"];
  if (recipe.contains("weights")) recipe["weights"] = public_name(*trained.recipe.weights);
  pending.commit(facts);
}

}  // namespace leanwatt::jobs

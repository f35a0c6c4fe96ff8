#include "jobs/modelling/families.h"

#include <nlohmann/json.hpp>

#include "active/language.h"
#include "core/error.h"
#include "data/names.h"
#include "models/bilstm/bilstm.h"
#include "models/efficientnet/efficientnet.h"
#include "models/encoder/encoder.h"
#include "models/weights/files.h"

namespace leanwatt::jobs {

namespace fs = std::filesystem;

std::string encoder_for(std::span<const std::string> texts) {
  return std::string(active::is_english(texts) ? default_encoder : multilingual_encoder);
}

std::string default_encoder_note(std::string_view encoder) {
  return fmt::format("Using {}, fetched from Hugging Face the first time. --model picks another.",
                     encoder);
}

Family family_of(std::string_view model) {
  const std::string key = data::name_key(model);
  if (key == "bilstm") return Family::bilstm;
  return key == "efficientnetb0" || key == "efficientnet" ? Family::efficientnet : Family::encoder;
}

std::unique_ptr<models::Trainer> start_model(const std::string& model, const models::Task& task,
                                             const models::Recipe& recipe) {
  const Family family = family_of(model);
  if (family == Family::bilstm) return models::start_bilstm(task, recipe);
  if (family == Family::efficientnet) return models::start_efficientnet(task, recipe);
  return models::start_encoder(model, task, recipe);
}

std::unique_ptr<models::Predictor> load_model(const std::string& model,
                                              const models::PredictOptions& options) {
  const fs::path config = fs::path(model) / "config.json";
  // A mistyped folder is not looked for on the hub, where every name has an owner.
  if (!fs::exists(config) && (fs::exists(model) || !model.contains('/'))) {
    throw UsageError(
        "{} {}. Give the folder that `leanwatt train --out` wrote, or a classifier on Hugging Face "
        "as OWNER/NAME, and then the data.",
        model, fs::exists(model) ? "is not the folder of a trained model" : "does not exist");
  }
  const Json type = fs::exists(config) ? models::read_json_object(config)["model_type"] : Json();
  if (type == bilstm_name) return models::load_bilstm(model, options);
  if (type == efficientnet_name) return models::load_efficientnet(model, options);
  return models::load_encoder(model, options);
}

}  // namespace leanwatt::jobs

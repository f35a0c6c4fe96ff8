#pragma once

#include <string_view>

#include "models/classifier.h"

namespace leanwatt::jobs {

inline constexpr std::string_view bilstm_name = "bilstm";
inline constexpr std::string_view efficientnet_name = "efficientnet-b0";
inline constexpr std::string_view default_encoder = "sentence-transformers/all-MiniLM-L6-v2";
inline constexpr std::string_view multilingual_encoder =
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// The default encoder, or the multilingual one for texts that are not English.
std::string encoder_for(std::span<const std::string> texts);

/// What to tell a user who named no model before anything is fetched.
std::string default_encoder_note(std::string_view encoder = default_encoder);

enum class Family { bilstm, efficientnet, encoder };

/// Any name but those of the two networks is an encoder's name or folder.
Family family_of(std::string_view model);

/// Throws UsageError for a model that does not fit the task or the recipe.
std::unique_ptr<models::Trainer> start_model(const std::string& model, const models::Task& task,
                                             const models::Recipe& recipe);

/// A trained model, from its folder or by its Hugging Face name. Throws UsageError.
std::unique_ptr<models::Predictor> load_model(const std::string& model,
                                              const models::PredictOptions& options);

}  // namespace leanwatt::jobs

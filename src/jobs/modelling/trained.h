#pragma once

#include "jobs/measure/bill.h"
#include "jobs/modelling/lesson.h"
#include "jobs/modelling/model_folder.h"

namespace leanwatt::jobs {

/// What there is to know of a trained model.
struct Trained {
  std::string model;
  std::vector<std::string> classes;
  size_t examples = 0;
  /// As it was in force.
  models::Recipe recipe;
  std::vector<Epoch> history;
  /// The epoch whose weights were saved.
  Epoch kept;
  /// It does no better than guessing.
  bool collapsed = false;
  /// Empty where the tuner does the metering.
  std::optional<Bill> bill;
};

Json to_json(const Trained& trained);

/// "fine-tuning" or "pre-training", as a model card has it.
std::string_view training_type(const std::string& model, const models::Recipe& recipe);

/// Adds the model card and leanwatt.json to the weights in `pending`, and commits it.
void publish(PendingModel& pending, const Trained& trained, const Lesson& lesson);

}  // namespace leanwatt::jobs

#pragma once

#include <functional>

#include "data/dataset.h"
#include "jobs/modelling/watcher.h"
#include "models/encoder/encoder.h"

// Applies a model to every row of a data set, in bounded memory. The output appears whole or not
// at all, and has the input's rows and columns in their order, followed by the new columns.

namespace leanwatt::jobs {

struct ApplyOptions {
  /// A folder or a Hugging Face name.
  std::string model;
  std::filesystem::path data;
  std::filesystem::path out;
  data::TableOptions table;
  models::PredictOptions precision;
};

struct Applied {
  size_t rows = 0;
  /// These rows were kept, and their new cells left empty.
  size_t without_text = 0;
};

struct Predicted : Applied {
  /// How often each of the model's classes was predicted.
  std::vector<std::pair<std::string, size_t>> counts;
  /// Against the data's own labels, if they are the model's classes.
  std::optional<stats::Scorer> scores;
};

/// Adds `prediction` and `confidence`, and with `probabilities` a column for each class.
Predicted predict(const ApplyOptions& options, bool probabilities, Watcher& watcher);

struct Embedded : Applied {
  size_t dimensions = 0;
};

/// Gives an embedder that will be asked for the texts of each of the data set's chunks in turn.
using LoadEmbedder = std::function<std::unique_ptr<models::Embedder>(const data::Dataset&)>;

/// Adds a column for each dimension. An `out` that ends in .npy gets the bare matrix, with NaN for
/// a row without a text. Without `load`, the model runs in this process.
Embedded embed(const ApplyOptions& options, Watcher& watcher, const LoadEmbedder& load = {});

}  // namespace leanwatt::jobs

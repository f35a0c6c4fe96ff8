#pragma once

#include "active/strategy.h"
#include "core/budget.h"
#include "data/table.h"
#include "jobs/measure/settings.h"
#include "models/classifier.h"

namespace leanwatt::jobs {

/// A number of rows, or a share of the pool.
struct Amount {
  double value = 0;
  bool is_share = false;

  /// Reads "500", "10%" or "0.1". Throws UsageError, naming `option`.
  static Amount parse(std::string_view option, std::string_view text);
  /// At most `pool`.
  [[nodiscard]] size_t of(size_t pool) const;
};

enum class ActiveRecipe { lean, paper };

/// Throws UsageError.
ActiveRecipe parse_recipe(std::string_view name);

/// A field left empty is the recipe's to decide.
struct SimulateOptions {
  std::filesystem::path data;
  data::TableOptions table;
  /// Uses a random sample of this many rows.
  std::optional<int> rows;
  ActiveRecipe recipe = ActiveRecipe::lean;
  std::optional<std::string> model;
  /// Lean: the encoder whose embeddings the proxy gets, or "none".
  std::optional<std::string> embedder;
  std::optional<active::Strategy> strategy;
  Amount labels{0.1, true};
  std::optional<int> step;
  /// Lean: how much of the pool is looked at. Paper: how much of it is scored each round.
  std::optional<Amount> pool;
  /// Paper: query in int8.
  bool int8 = false;
  bool stream = false;
  bool until_settled = false;
  /// For the active arm.
  std::optional<Budget> budget;
  int repeats = 1;
  std::optional<int> max_length;
  models::Device device = models::Device::automatic;
  uint64_t seed = 0;
  std::optional<std::string> name;
  /// Where the chosen rows go, and where all rows go with their side of the split.
  std::optional<std::filesystem::path> out;
  std::optional<std::filesystem::path> split_out;
  MeterSettings meter;

  /// Throws UsageError.
  void check() const;
};

}  // namespace leanwatt::jobs

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/units.h"
#include "tune/space.h"

namespace leanwatt::tune {

enum class Algorithm { automatic, asha, hyperband, bohb, pbt, random, grid };
enum class Goal { lean, red, green };
/// What a trial's reports amount to. `mean` is for folds.
enum class Score { last, best, mean };
enum class Direction { maximize, minimize };

/// What it takes to train a trial further after it has reached its job's `until`.
enum class Pausing {
  /// Nothing: it waits in memory.
  free,
  /// It starts up again from its checkpoint.
  restart,
  /// It cannot wait. It goes on at once (Study::extend), or trains again from epoch 1.
  never,
};

/// These read the names that users write, in any letter case, and throw UsageError.
Algorithm parse_algorithm(std::string_view name);
Goal parse_goal(std::string_view name);
Score parse_score(std::string_view name);
Direction parse_direction(std::string_view name);
Pausing parse_pausing(std::string_view name);
std::string_view to_string(Algorithm algorithm);
std::string_view to_string(Goal goal);
std::string_view to_string(Score score);

struct Options {
  /// The most that `max_epochs` or a reported epoch may be.
  static constexpr int epoch_limit = 1'000'000'000;
  /// The default budget, in full trainings.
  static constexpr int default_trainings = 20;

  Algorithm algorithm = Algorithm::automatic;
  Goal goal = Goal::lean;
  Score score = Score::last;
  Direction direction = Direction::maximize;
  Pausing pausing = Pausing::free;
  /// The last epoch. With 0, it is learnt from the first trial that ends by itself.
  int max_epochs = 0;
  /// With neither limit, the study spends about 20 full trainings' worth, and stops sooner once
  /// more energy is unlikely to help. A grid runs to its end.
  std::optional<Joules> budget;
  std::optional<int> trials;
  /// The study ends once a trial reaches this score.
  std::optional<double> target;
  /// `lean` takes the cheapest of the trials within this share of the top score.
  double tolerance = 0.002;
  /// One in `eta` trials passes a rung.
  int eta = 3;
  /// The first rung; for PBT, the epochs between two exchanges.
  int min_epochs = 1;
  int population = 8;
  /// How many jobs may be out at once.
  int workers = 1;
  bool allow_duplicates = false;
  /// Tried first, in this order.
  std::vector<Config> starts;
  uint64_t seed = 0;
};

/// Throws UsageError for a value out of its range.
void check(const Options& options);

}  // namespace leanwatt::tune

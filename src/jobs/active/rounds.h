#pragma once

#include "jobs/active/cost.h"

namespace leanwatt::jobs {

/// One row of the ledger's `rounds`: some more labels, and the model that they gave.
struct Round {
  /// In all.
  size_t labels = 0;
  /// The pool's items that are new in this round.
  std::vector<size_t> chosen;
  /// "proxy" or "encoder".
  std::string model;
  /// Macro and weighted. Empty while there is no model.
  std::optional<double> f1;
  std::optional<double> weighted_f1;
  /// Of this round alone.
  Cost train;
  Cost query;
  Cost evaluation;
  /// Why the course ended. Empty but in its last round.
  std::string ending;
};

/// One repeat of one arm. Its key stands for all that decides its result, so simulations share it.
struct Course {
  std::string key;
  std::vector<Round> rounds;

  /// With the rounds that the ledger has.
  Course(const MeterSettings& settings, std::string course_key);

  [[nodiscard]] bool is_finished() const {
    return !rounds.empty() && !rounds.back().ending.empty();
  }
  /// Stores it too.
  void add(Meter& meter, Round round);
};

}  // namespace leanwatt::jobs

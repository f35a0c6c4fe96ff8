#pragma once

#include <string>

#include "core/budget.h"
#include "core/json.h"
#include "energy/energy.h"

namespace leanwatt::jobs {

/// What a job cost.
struct Bill {
  energy::Energy energy;
  Seconds time;
  /// Intensity x PUE x energy.
  Grams carbon;
  /// Where the intensity came from, for people: "world average, 2023".
  std::string grid;

  [[nodiscard]] Spending spending() const { return {energy.total(), carbon, time}; }
  Bill& operator+=(const Bill& other);
};

/// The keys that every command writes: energy_wh, co2e_g, seconds, cpu_seconds and source.
Json to_json(const Bill& bill);

/// For people: energy, whether it was measured, carbon and time.
std::string summary(const Bill& bill);

/// The `co2_eq_emissions` block of a Hugging Face model card's front matter.
std::string model_card_block(const Bill& bill, std::string_view training_type);

}  // namespace leanwatt::jobs

#include "cli/heavy/models/simulation_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/units.h"
#include "data/unicode.h"

namespace leanwatt::cli {
namespace {

double number(const Json& object, const std::string& key) { return object.at(key).get<double>(); }

std::string energy(const Json& object, const std::string& key) {
  return to_string(watt_hour * number(object, key));
}

std::string score(const Json& arm, const std::string& key) {
  std::string mean = fmt::format("{:.4f}", number(arm, key));
  if (arm.at(key + "_sd").is_null()) return mean;
  return fmt::format("{} ± {:.4f}", mean, number(arm, key + "_sd"));
}

/// A few of the points before the last, each with about twice the labels of the one before.
std::string curves(const Json& active, const Json& random) {
  std::string lines;
  double most = number(active.back(), "labels");
  for (auto point = std::next(active.rbegin()); point != active.rend(); ++point) {
    const auto other = std::ranges::find_if(random, [&](const Json& some) {
      return some.at("labels") == point->at("labels") && some.at("model") == point->at("model");
    });
    if (number(*point, "labels") > most || other == random.end()) continue;
    most = number(*point, "labels") / 2;
    lines.insert(0, fmt::format("{:>7.0f}  {:.4f}  {:.4f}\n", number(*point, "labels"),
                                number(*point, "f1"), number(*other, "f1")));
  }
  if (lines.empty()) return lines;
  return fmt::format("\nMacro F1 of the {} on the way:\n labels  active  random\n{}",
                     active.front().at("model").get<std::string>(), lines);
}

std::string verdict(const Json& simulation) {
  const Json& arms = simulation.at("arms");
  const auto against = [&](const char* other) {
    const double lead = number(arms.at("active"), "f1") - number(arms.at(other), "f1");
    return fmt::format("{:.4f} {} {}", std::abs(lead), lead < 0 ? "below" : "above", other);
  };
  const auto share = [&](const char* key) {
    return number(arms.at("active"), key) / number(arms.at("full"), key);
  };
  const Json& reuses = simulation.at("break_even_reuses");
  return fmt::format(
      "\nActive's macro F1 is {}, and {}.\nIt took {:.1f}% of full's labels, and {:.3g} times its "
      "energy ({}).\n{}\n",
      against("full"), against("random"), 100 * share("labels"), share("energy_wh"),
      arms.at("active").at("source").get<std::string>(),
      reuses.is_null()
          ? "Training on the chosen rows saves nothing, so no reuse repays the choosing."
          : fmt::format("Choosing is repaid after {} on the chosen rows in place of all.",
                        data::counted(reuses, "training")));
}

}  // namespace

std::string simulation_table(const Json& simulation) {
  const Json& arms = simulation.at("arms");
  std::string text = fmt::format("\n{}: a pool of {} texts, tested on {}.\n",
                                 simulation.at("name").get<std::string>(),
                                 number(simulation, "pool"), number(simulation, "test"));
  if (arms.empty()) return text;
  if (arms.contains("active") && arms.contains("random")) {
    text += curves(arms.at("active").at("curve"), arms.at("random").at("curve"));
  }
  constexpr std::string_view layout = "{:<6}  {:>7}  {:<15}  {:<15}  {:>9}  {:>9}  {:>9}\n";
  text += '\n' + fmt::format(layout, "arm", "labels", "macro F1", "weighted F1", "energy",
                             "training", "querying");
  for (const auto& [name, arm] : arms.items()) {
    text += fmt::format(layout, name, std::lround(number(arm, "labels")), score(arm, "f1"),
                        score(arm, "weighted_f1"), energy(arm, "energy_wh"),
                        energy(arm, "train_wh"), energy(arm, "query_wh"));
  }
  return simulation.at("finished") ? text + verdict(simulation) : text;
}

}  // namespace leanwatt::cli

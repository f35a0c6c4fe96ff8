#include "cli/light/tune_summary.h"

#include <algorithm>
#include <map>

#include "jobs/tuning/command_template.h"
#include "jobs/tuning/progress.h"
#include "jobs/tuning/results.h"

namespace leanwatt::cli {
namespace {

constexpr size_t most_pareto_shown = 8;

std::string ending(const jobs::Tuned& tuned) {
  static const std::map<std::string_view, std::string_view> reasons{
      {"budget", "spent its budget"},
      {"trials", "ran all its trials"},
      {"target", "reached its target"},
      {"exhausted", "used up its search space"},
      {"converged", "stopped, as more energy was unlikely to help"},
      {"interrupted", "was interrupted; the same command resumes it"}};
  const auto trials = tuned.study.trials();
  const auto failed = std::ranges::count(trials, tune::Trial::State::failed, &tune::Trial::state);
  return fmt::format("The study {} {}. It has {} trials{}.\n", tuned.name,
                     reasons.at(tuned.ended()), trials.size(),
                     failed > 0 ? fmt::format(", of which {} failed", failed) : "");
}

std::string line(std::string_view label, std::string_view text) {
  return fmt::format("{:<12}{}\n", label, text);
}

std::string describe(std::string_view metric, const tune::Outcome& outcome) {
  return fmt::format("{} {:.6g} after {} epoch{} and {} (trial {})", metric, outcome.value,
                     outcome.epochs, outcome.epochs == 1 ? "" : "s", to_string(outcome.energy),
                     outcome.trial);
}

std::string picks(const jobs::Tuned& tuned, std::string_view metric) {
  const tune::Study& study = tuned.study;
  const tune::Outcome best = *study.best();
  const tune::Outcome top = *study.top();
  const auto show = [&](std::string_view label, const tune::Outcome& outcome) {
    return line(label, describe(metric, outcome)) +
           line("", jobs::params_text(study.space(), study.trials()[outcome.trial].config, {}));
  };
  std::string text = show("Best", best);
  if (study.options().goal == tune::Goal::lean) {
    text += line("", fmt::format("the least energy within a tolerance of {:g}% of the top score",
                                 study.options().tolerance * 100));
  }
  if (top.trial != best.trial || top.epochs != best.epochs) {
    text += show("Top", top);
  }
  if (const auto stages = study.schedule(best.trial); stages.size() > 1) {
    for (const tune::Stage& stage : stages) {
      text += line(&stage == stages.data() ? "Schedule" : "",
                   fmt::format("from epoch {}: {}", stage.epoch + 1,
                               jobs::params_text(study.space(), stage.config, 4)));
    }
  }
  const std::vector<tune::Outcome> front = study.pareto();
  const size_t first = front.size() - std::min(front.size(), most_pareto_shown);
  for (size_t i = first; i < front.size() && front.size() > 1; ++i) {
    text += line(i == first ? "Pareto" : "", describe(metric, front[i]));
  }
  if (const auto folder = tuned.checkpoint(best.trial)) {
    text += line("Checkpoint", fmt::format("{} (epoch {})", folder->string(),
                                           study.trials()[best.trial].reports.back().epoch));
  }
  return text;
}

}  // namespace

std::string tune_summary(const jobs::TunedCommand& tuned) {
  std::string text;
  for (const jobs::Tuned& repeat : tuned.repeats) {
    text += ending(repeat);
    if (tuned.repeats.size() == 1 || !repeat.study.best()) continue;
    text += line("", describe(tuned.metric, *repeat.study.best()));
    text += line("", summary(repeat.bill));
  }
  const jobs::Tuned& won = jobs::winner(tuned.repeats);
  text += '\n';
  if (won.study.best()) {
    text += picks(won, tuned.metric) + line("Command", jobs::shell_line(tuned.best_command));
    if (tuned.stop_after) {
      text += line("", fmt::format("stop it after epoch {} for that score", *tuned.stop_after));
    }
  }
  const jobs::Bill bill = jobs::total_bill(tuned.repeats);
  text += line("Logs", (won.folder / "logs").string()) + line("Cost", summary(bill));
  for (const std::string& note : bill.notes) text += line("", note);
  return text;
}

}  // namespace leanwatt::cli

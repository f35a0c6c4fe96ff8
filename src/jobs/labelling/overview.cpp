#include "jobs/labelling/overview.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "stats/agreement.h"

namespace leanwatt::jobs::labelling {
namespace {

struct Census {
  struct Class {
    size_t texts = 0;
    double rows = 0;
    /// Those of them that the audit is not drawn from.
    double rows_apart = 0;
  };

  explicit Census(const Project& project) : classes(project.labels().classes.size()) {
    for (const auto& [text, sheet] : project.labels().book.sheets()) {
      const std::vector<int> labels = sheet.labels();
      if (labels.size() != 1) {
        ++(labels.empty() ? skipped : disputed);
        continue;
      }
      const auto copies = static_cast<double>(project.corpus()[text].rows);
      Class& own = classes[labels[0]];
      ++labelled;
      ++own.texts;
      rows += copies;
      own.rows += copies;
      if (!project.audit().includes(text)) own.rows_apart += copies;
    }
  }

  std::vector<Class> classes;
  size_t labelled = 0;
  size_t skipped = 0;
  size_t disputed = 0;
  double rows = 0;
};

/// A class's share of all rows, which is no less than its labels say, and no more than they allow.
Json share_of(size_t number, const Census& census, const Board& board) {
  const auto all = static_cast<double>(board.project->corpus().rows());
  const Census::Class& own = census.classes[number];
  const double least = own.rows / all;
  if (census.rows == all) return to_json(stats::Estimate{least, least, least});
  if (number >= board.findings.classes.size()) return nullptr;
  const auto whole = [&](double share) {
    const double rows = own.rows_apart + share * static_cast<double>(board.project->audit().rows());
    return std::clamp(rows / all, least, least + (all - census.rows) / all);
  };
  const auto& [value, low, high] = board.findings.classes[number].share;
  return to_json(stats::Estimate{whole(value), whole(low), whole(high)});
}

Json classes_of(const Census& census, const Board& board) {
  const ClassList& classes = board.project->labels().classes;
  Json list = Json::array();
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes.all()[i].removed) continue;
    const auto found =
        i < board.findings.classes.size() ? board.findings.classes[i] : Findings::Class{};
    list.push_back({{"name", classes.all()[i].name},
                    {"number", i},
                    {"labels", census.classes[i].texts},
                    {"audited", found.audited},
                    {"recall", found.recall ? to_json(*found.recall) : Json()},
                    {"share", share_of(i, census, board)}});
  }
  return list;
}

std::string_view advice(const Board& board, const Json& classes) {
  if (board.project->labels().book.sheets().size() == board.project->corpus().size()) return "done";
  if (board.findings.curve.empty()) return "early";
  if (std::ranges::any_of(classes, [](const Json& one) { return one.at("recall").is_null(); })) {
    return "unjudged";
  }
  return board.findings.has_levelled ? "enough" : "helping";
}

Json agreement(const Book& book) {
  std::vector<std::vector<size_t>> units;
  for (const size_t text : book.answered()) {
    std::vector<size_t> unit;
    for (const Sheet::Answer& answer : book.find(text)->answers) {
      if (answer.blind) unit.push_back(*answer.blind);
    }
    if (unit.size() > 1) units.push_back(std::move(unit));
  }
  const auto alpha = stats::krippendorff_alpha(units);
  return {{"texts", units.size()}, {"alpha", alpha ? Json(*alpha) : Json()}};
}

}  // namespace

Json overview(Board& board) {
  Project& project = *board.project;
  const Census census(project);
  const Json classes = classes_of(census, board);
  Json curve = Json::array();
  for (const auto& [labels, f1] : board.findings.curve) {
    curve.push_back({{"labels", labels}, {"f1", to_json(f1)}});
  }
  const size_t known = std::ranges::count_if(census.classes, &Census::Class::texts);
  const Bill cost = project.cost();
  Json total = to_json(cost);
  total["energy"] = to_string(cost.energy.total());
  total["co2e"] = to_string(cost.carbon);
  const auto& finished = board.finishing.result;
  return {{"name", project.name()},
          {"rows", project.corpus().rows()},
          {"texts", project.corpus().size()},
          {"labelled", census.labelled},
          {"skipped", census.skipped},
          {"disputed", census.disputed},
          {"audited", project.audit().audited(project.labels().book)},
          {"audit_needed", stats::fewest_verdicts(known)},
          {"audit_limit", project.audit().reserved().size()},
          {"classes", classes},
          {"model", project.model()},
          {"quick_model",
           {{"embeds", board.embeds}, {"audited", board.findings.audited}, {"curve", curve}}},
          {"advice", advice(board, classes)},
          {"agreement", agreement(project.labels().book)},
          {"total", total},
          {"finished", finished ? to_json(*finished) : Json()}};
}

}  // namespace leanwatt::jobs::labelling

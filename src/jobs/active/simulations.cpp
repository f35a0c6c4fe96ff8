#include "jobs/active/simulations.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "jobs/active/rounds.h"
#include "jobs/measure/records.h"
#include "stats/summary.h"

namespace leanwatt::jobs {
namespace {

/// What it takes to get to a round's model.
struct Point {
  const Round* round;
  Cost train;
  Cost query;
};

/// A random sample needs no earlier round, so those are there only to draw its curve.
std::vector<Point> points_of(const Course& course, bool needs_rounds) {
  std::vector<Point> points;
  Point point{};
  for (const Round& round : course.rounds) {
    point = {&round, needs_rounds ? point.train + round.train : round.train,
             point.query + round.query};
    points.push_back(point);
  }
  return points;
}

Json describe(const Point& point, const Run& run) {
  const Cost all = point.train + point.query;
  return {{"f1", point.round->f1},
          {"weighted_f1", point.round->weighted_f1},
          {"labels", point.round->labels},
          {"energy_wh", all.energy() / watt_hour},
          {"train_wh", point.train.energy() / watt_hour},
          {"query_wh", point.query.energy() / watt_hour},
          {"co2e_g", priced(all, run).carbon.value},
          {"cpu_seconds", all.cpu_time.value}};
}

/// The mean of each number. Whole numbers that are all the same stay whole.
Json mean_of(const std::vector<Json>& objects) {
  Json mean = objects.front();
  for (const auto& [key, value] : mean.items()) {
    if (!value.is_number()) continue;
    double offset = 0;
    for (const Json& object : objects) offset += object.at(key).get<double>() - value.get<double>();
    if (offset != 0) value = value.get<double>() + offset / std::ssize(objects);
  }
  return mean;
}

Json deviation(const std::vector<Json>& objects, const std::string& key) {
  if (objects.size() < 2) return {};
  std::vector<double> values(objects.size());
  std::ranges::transform(objects, values.begin(),
                         [&](const Json& run) { return run.at(key).get<double>(); });
  return std::sqrt(stats::summarize(values).variance);
}

struct Arm {
  Json json;
  /// Means over the repeats: what went before the last training, and that training.
  Cost selection;
  Cost last_training;
  Cost evaluation;
  bool is_finished = true;
};

Arm sum_up(const MeterSettings& settings, const Json& keys, bool needs_rounds, const Run& run) {
  Arm arm;
  std::vector<Course> courses;
  for (const Json& key : keys) {
    courses.emplace_back(settings, key);
    arm.is_finished = arm.is_finished && courses.back().is_finished();
  }
  // A course under way stands for its arm only until one has finished.
  const bool has_finished = std::ranges::any_of(courses, &Course::is_finished);
  std::erase_if(courses, [&](const Course& course) {
    return has_finished ? !course.is_finished() : course.rounds.empty() || !course.rounds.back().f1;
  });
  if (courses.empty()) return arm;

  std::vector<Json> runs;
  std::map<std::pair<size_t, bool>, std::vector<Json>> curves;
  const double share = 1. / std::ssize(courses);
  for (const Course& course : courses) {
    const std::vector<Point> points = points_of(course, needs_rounds);
    for (const Point& point : points) {
      const Round& round = *point.round;
      arm.evaluation += round.evaluation;
      if (!needs_rounds && &point != &points.back()) arm.evaluation += round.train;
      if (!round.f1) continue;
      auto& same = curves[{round.labels, round.model == "encoder"}];
      same.push_back(describe(point, run));
      same.back()["model"] = round.model;
    }
    const auto& [last, train, query] = points.back();
    arm.selection += (train + query + last->train * -1) * share;
    arm.last_training += last->train * share;
    runs.push_back(describe(points.back(), run));
    runs.back()["ending"] = last->ending;
  }
  arm.json = mean_of(runs);
  arm.json.erase("ending");
  for (const std::string key : {"f1", "weighted_f1", "energy_wh"}) {
    arm.json[key + "_sd"] = deviation(runs, key);
  }
  arm.json["selection_wh"] = arm.selection.energy() / watt_hour;
  arm.json["last_training_wh"] = arm.last_training.energy() / watt_hour;
  arm.json["source"] = to_string((arm.selection + arm.last_training).source());
  arm.json["runs"] = runs;
  for (const auto& [place, same] : curves) arm.json["curve"].push_back(mean_of(same));
  return arm;
}

/// Each training on the subset saves what the full one costs more.
Json break_even(const Arm& active, const Arm& full) {
  const Joules saving = full.last_training.energy() - active.last_training.energy();
  if (!active.is_finished || !full.is_finished || saving <= Joules{}) return {};
  return std::max(1L, std::lround(std::ceil(active.selection.energy() / saving)));
}

}  // namespace

Json recorded_simulation(const MeterSettings& settings, const std::string& name) {
  const std::vector<Json> rows = recorded_rows(settings, "simulations", {{"name", name}});
  if (rows.empty()) return {};
  const Run run = from_row(recorded_rows(settings, "runs", {{"id", rows[0].at("run")}}).at(0));
  Json definition = Json::parse(rows[0].at("definition").get<std::string>());
  const Json courses = definition.at("courses");
  definition.erase("courses");

  Json result{{"name", name}};
  result.update(definition);
  result["finished"] = true;
  result["arms"] = Json::object();
  std::map<std::string, Arm> arms;
  Cost evaluation;
  for (const auto& [which, keys] : courses.items()) {
    const Arm& arm = arms[which] = sum_up(settings, keys, which == "active", run);
    if (!arm.json.is_null()) result["arms"][which] = arm.json;
    if (!arm.is_finished) result["finished"] = false;
    evaluation += arm.evaluation;
  }
  result["evaluation_wh"] = evaluation.energy() / watt_hour;
  result["break_even_reuses"] = break_even(arms.at("active"), arms.at("full"));
  return result;
}

}  // namespace leanwatt::jobs

#include "jobs/tuning/journal.h"

#include <cmath>

#include "core/json_dump.h"

namespace leanwatt::jobs {
namespace {

Json detail_of(const Json& row) { return Json::parse(row.at("detail").get<std::string>()); }

tune::Job job_of(const Json& row) {
  const Json detail = detail_of(row);
  tune::Job job{.trial = row.at("trial"), .start = detail.at("start"), .until = row.at("epoch")};
  for (const Json& value : detail.at("config")) {
    job.config.push_back(value.is_null() ? NAN : value.get<double>());
  }
  if (detail.contains("parent")) job.parent = detail["parent"].get<int>();
  return job;
}

}  // namespace

void Journal::restore(std::span<const Json> rows) {
  for (const Json& row : rows) {
    // Rows after a gap, which a full disk can leave, would tell of jobs that were never given.
    if (row.at("step") != steps_) break;
    replay(row);
    ++steps_;
  }
}

void Journal::replay(const Json& row) {
  const auto& kind = row.at("kind").get_ref<const std::string&>();
  const auto trial = row.at("trial").get<int>();
  const auto epoch = row.at("epoch").get<int>();
  const Joules energy{row.at("joules").get<double>()};
  if (kind == "job") study_.replay(job_of(row));
  if (kind == "tell") study_.tell(trial, epoch, row.at("value"), energy);
  if (kind == "finish") study_.finish(trial);
  if (kind == "fail") study_.fail(trial);
  if (kind == "lost") study_.lost(trial);
  if (kind == "interrupt") study_.interrupt(trial, epoch);
  if (kind == "charge") study_.charge(trial, energy);
  if (kind == "thought") study_.thought(energy);
  if (kind == "pausing") study_.set_pausing(static_cast<tune::Pausing>(epoch));
}

Json& Journal::add_row(std::string_view kind) {
  Json& row = rows_.emplace_back(Json::object());
  row["study"] = key_;
  row["step"] = steps_++;
  row["kind"] = kind;
  for (const char* column : {"trial", "epoch", "value", "joules"}) row[column] = 0;
  row["detail"] = nullptr;
  return row;
}

void Journal::apply(std::string_view kind, tune::TrialId trial, int epoch, double value,
                    Joules energy) {
  Json& row = add_row(kind);
  row["trial"] = trial;
  row["epoch"] = epoch;
  row["value"] = value;
  row["joules"] = energy.value;
  replay(row);
}

void Journal::give(const tune::Job& job) {
  Json detail{{"start", job.start}, {"config", job.config}};
  if (job.parent) detail["parent"] = *job.parent;
  Json& row = add_row("job");
  row["trial"] = job.trial;
  row["epoch"] = job.until;
  row["detail"] = dump(detail);
}

void Journal::tell(tune::TrialId trial, int epoch, double value, Joules energy) {
  apply("tell", trial, epoch, value, energy);
}

void Journal::charge(tune::TrialId trial, Joules energy) {
  if (energy > Joules{}) apply("charge", trial, 0, 0, energy);
}

void Journal::set_pausing(tune::Pausing pausing) { apply("pausing", 0, static_cast<int>(pausing)); }

void Journal::remark(std::string_view kind, const Json& detail) {
  add_row(kind)["detail"] = dump(detail);
}

std::vector<Json> remarks(std::span<const Json> rows, std::string_view kind) {
  std::vector<Json> details;
  for (const Json& row : rows) {
    if (row.at("kind") == kind) details.push_back(detail_of(row));
  }
  return details;
}

}  // namespace leanwatt::jobs

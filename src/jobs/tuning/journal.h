#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "tune/study.h"

namespace leanwatt::jobs {

/// Makes every call that changes a study, and notes it as a row of the ledger's `events`, so that
/// replaying the rows restores the study.
class Journal {
 public:
  /// `key` names the rows. `study` must outlive the journal.
  Journal(tune::Study& study, std::string key) : study_(study), key_(std::move(key)) {}

  /// Replays the rows of earlier runs, in their order.
  void restore(std::span<const Json> rows);
  /// The rows since the last call.
  Json take_rows() { return std::exchange(rows_, Json::array()); }

  [[nodiscard]] tune::Study& study() const { return study_; }

  /// Notes a job that the study gave out.
  void give(const tune::Job& job);
  void tell(tune::TrialId trial, int epoch, double value, Joules energy);
  void finish(tune::TrialId trial) { apply("finish", trial); }
  void fail(tune::TrialId trial) { apply("fail", trial); }
  void lost(tune::TrialId trial) { apply("lost", trial); }
  void interrupt(tune::TrialId trial, int epochs) { apply("interrupt", trial, epochs); }
  void charge(tune::TrialId trial, Joules energy);
  void thought(Joules energy) { apply("thought", 0, 0, 0, energy); }
  void set_pausing(tune::Pausing pausing);

  /// A row that the study does not see, for whoever resumes it.
  void remark(std::string_view kind, const Json& detail);

 private:
  void apply(std::string_view kind, tune::TrialId trial, int epoch = 0, double value = 0,
             Joules energy = {});
  Json& add_row(std::string_view kind);
  void replay(const Json& row);

  tune::Study& study_;
  std::string key_;
  int64_t steps_ = 0;
  Json rows_ = Json::array();
};

/// The details of the remarks of one kind among a journal's rows, in their order.
std::vector<Json> remarks(std::span<const Json> rows, std::string_view kind);

}  // namespace leanwatt::jobs

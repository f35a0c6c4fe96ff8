#pragma once

#include <nlohmann/json.hpp>

#include "jobs/tuning/executor.h"

// The driver calls each worker, one call at a time, and the worker replies. Both are MessagePack.
//
// A call has `items` and `habits`, and the first one `setup`. Its items' kinds are
//     file, checkpoint     a piece of a file for the working folder, or of a trial's checkpoint
//     start                an Assignment
//     stop                 ends a trial; with `keep`, its checkpoint is sent back
//     close                asks for the last ledger rows
//
// A reply has the worker's `run` so far. Unless it only says that the call goes on, it also has
// `items`, `busy` (call again), `crowded`, `pausing` and `habits`. Its items' kinds are
//     ready                the first; with `needs_files`, the worker lacks the driver's files
//     event                an Event; `in_memory` says whether the trial still is
//     checkpoint, stored   pieces of a checkpoint, then its end, with `epoch` if the job goes on
//     log, note, rows      a trial's output, a message for the user, and rows for the ledger

namespace leanwatt::jobs {

inline Json to_item(const Assignment& assignment) {
  const tune::Job& job = assignment.job;
  return {{"kind", "start"},        {"trial", job.trial}, {"config", job.config},
          {"start", job.start},     {"until", job.until}, {"last_epoch", assignment.last_epoch},
          {"seed", assignment.seed}};
}

inline Assignment assignment_of(const Json& item) {
  return {{item.at("trial"), item.at("config"), item.at("start"), item.at("until")},
          item.at("last_epoch"),
          item.at("seed")};
}

inline Json to_item(const Event& event) {
  return {{"kind", "event"},       {"trial", event.trial},
          {"what", event.kind},    {"joules", event.energy.value},
          {"epoch", event.epoch},  {"value", event.value},
          {"reason", event.reason}};
}

inline Event event_of(const Json& item) {
  return {item.at("what"),  item.at("trial"), Joules{item.at("joules").get<double>()},
          item.at("epoch"), item.at("value"), item.at("reason")};
}

}  // namespace leanwatt::jobs

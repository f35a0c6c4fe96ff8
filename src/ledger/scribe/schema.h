#pragma once

#include <array>

namespace leanwatt::ledger {

/// Step N takes a ledger from format N to N + 1. docs/ledger.md describes every column.
inline constexpr std::array schema_steps = {R"(
CREATE TABLE runs(
  id TEXT PRIMARY KEY, parent TEXT, name TEXT, kind TEXT, state TEXT,
  started REAL, seconds REAL, cpu_seconds REAL, joules REAL, source TEXT,
  cpu_measured REAL, cpu_estimated REAL, cpu_low REAL, cpu_high REAL,
  memory_measured REAL, memory_estimated REAL, memory_low REAL, memory_high REAL,
  gpu_measured REAL, gpu_estimated REAL, gpu_low REAL, gpu_high REAL,
  tpu_measured REAL, tpu_estimated REAL, tpu_low REAL, tpu_high REAL,
  machine_joules REAL, gap_seconds REAL, gb_seconds REAL, power TEXT,
  intensity REAL, pue REAL, grid TEXT, country TEXT,
  command TEXT, exit_status INTEGER, note TEXT, process TEXT, hardware TEXT);
CREATE INDEX running ON runs(state) WHERE state = 'running';
CREATE TABLE hardware(id TEXT PRIMARY KEY, description TEXT);
CREATE TABLE studies(name TEXT PRIMARY KEY, definition TEXT);
CREATE TABLE events(
  study TEXT, step INTEGER, kind TEXT, trial INTEGER, epoch INTEGER, value REAL, joules REAL,
  detail TEXT, PRIMARY KEY(study, step));
CREATE TABLE trials(
  run TEXT, number INTEGER, params TEXT, state TEXT, epochs INTEGER, value REAL, joules REAL,
  PRIMARY KEY(run, number));
)",
                                            R"(
CREATE TABLE simulations(name TEXT PRIMARY KEY, run TEXT, definition TEXT);
CREATE TABLE rounds(
  course TEXT, number INTEGER, labels INTEGER, chosen TEXT, model TEXT, f1 REAL, weighted_f1 REAL,
  train TEXT, query TEXT, evaluation TEXT, ending TEXT, PRIMARY KEY(course, number));
CREATE TABLE labellings(name TEXT PRIMARY KEY, seed INTEGER, classes TEXT);
CREATE TABLE labels(
  labelling TEXT, request TEXT, step INTEGER, time REAL, person TEXT, action TEXT, text TEXT,
  class TEXT, chosen_by TEXT, PRIMARY KEY(labelling, request));
)"};

/// Kept in SQLite's user_version.
inline constexpr int format_version = schema_steps.size();

}  // namespace leanwatt::ledger

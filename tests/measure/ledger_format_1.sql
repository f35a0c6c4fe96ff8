-- A ledger as format 1 stores it. Never edit this: each new format adds a file of its own.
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
PRAGMA user_version = 1;
-- From 00:30 to 01:30 UTC on 1 January 2024: 0.5 kWh before the hour, and 1.5 kWh after it.
INSERT INTO runs VALUES(
  '00000000000000a1', NULL, 'old', 'run', 'done', 1704069000, 3600, 1800, 7200000, 'mixed',
  0, 1440000, 720000, 3600000, 0, 360000, 72000, 540000, 5400000, 0, 0, 0, 0, 0, 0, 0,
  9000000, 0, 960000,
  '{"start":1704069000,"step":300,"joules":[3e5,3e5,3e5,3e5,3e5,3e5,9e5,9e5,9e5,9e5,9e5,9e5]}',
  400, 1.5, 'intensity as given', 'DEU', '["python","train.py"]', 0, NULL, 'elsewhere', 'b2');
INSERT INTO hardware VALUES('b2',
  '{"cpu":"AMD EPYC","cpu_count":2,"cpu_power":"280 W over 128 threads, as set",
    "virtual_machine":true,"gpus":"1 x NVIDIA H100","gpu_count":1,"memory_gb":512,
    "sensors":["GPU (NVML): NVIDIA H100: energy counter"],"os":"Linux","leanwatt":"0.1.0"}');

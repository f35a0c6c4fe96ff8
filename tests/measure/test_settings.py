"""Flags, the environment, the config file, and leanwatt doctor."""

from pathlib import Path

import pytest

import leanwatt as lw
from tests.command import leanwatt, leanwatt_json
from tests.measure.helpers import sql


def configure(text):
    Path("config/leanwatt").mkdir(parents=True)
    Path("config/leanwatt/config.toml").write_text(text)


def test_flags_come_before_the_environment_and_that_before_the_file(monkeypatch):
    def priced(*flags):
        run = leanwatt_json("run", *flags, "true")
        return run["grid"].split(",")[0], run["pue"]

    assert priced() == ("world average", 1)
    configure("intensity = 100\npue = 1.1\ncpu-tdp = 200")
    assert priced() == ("intensity as given", 1.1)
    monkeypatch.setenv("LEANWATT_COUNTRY", "de")
    monkeypatch.setenv("LEANWATT_PUE", "1.2")
    assert priced() == ("Germany", 1.2)
    assert priced("--country", "india", "--pue", 1.3) == ("India", 1.3)


def test_paths_in_the_file_start_from_its_folder():
    configure('dir = "ledger"')
    lw.meter().start().stop()
    lw.flush()
    assert Path("config/leanwatt/ledger/ledger.db").exists()


@pytest.mark.parametrize("watts", [0, 3])
def test_memory_costs_its_watts_for_each_gigabyte(watts, monkeypatch):
    monkeypatch.setenv("LEANWATT_SYSTEM_ROOT", "no-sensors")
    leanwatt("run", "--memory-watts", watts, "sleep", 0.05)
    (run,) = sql("SELECT * FROM runs")
    assert run["gb_seconds"] > 0
    assert run["memory_estimated"] == pytest.approx(watts * run["gb_seconds"])


def test_python_names_every_setting():
    with pytest.raises(TypeError, match=", ".join(lw.MeterOptions.__annotations__) + r"\.$"):
        lw.meter(unknown=1).start()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("contry = 'DE'", "line 1: contry is not a setting"),
        ("\ncountry = DE", "line 2"),
        ("pue = 'low'", "must be a number"),
        ("cpu_threads = 1.5", "whole number"),
        ("memory_watts = -1", "watts of one GB"),
        ("gpu_utilization = 80", "80% is 0.8"),
        ("intensity = 'absent.csv'", "No such file"),
    ],
)
def test_a_bad_setting_is_refused_before_the_job_starts(text, cause):
    configure(text)
    assert cause in leanwatt("run", "touch", "started", status=2).stderr
    assert not Path("started").exists()


def test_doctor_tells_a_dummy_counter_from_a_sensor(monkeypatch):
    monkeypatch.setenv("LEANWATT_SYSTEM_ROOT", "root")
    assert "modprobe" in leanwatt("doctor").stdout
    zone = Path("root/sys/class/powercap/intel-rapl:0")
    zone.mkdir(parents=True)
    (zone / "name").write_text("package-0")
    (zone / "energy_uj").write_text("5")
    cpu = leanwatt_json("doctor")["sensors"][0]
    assert not cpu["works"]
    assert "does not count" in cpu["detail"]
    assert not Path(".leanwatt").exists()

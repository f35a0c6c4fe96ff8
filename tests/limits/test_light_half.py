"""The limits of docs/limits.md for studies, their files and the active learner."""

import pytest

from tests.data.tables import save
from tests.limits.capped import MIB, accepted, python, refused, sparse
from tests.tune.rig import ALGORITHMS

REPORT = ["--", "sh", "-c", "echo leanwatt: score=1"]


def parameters(count):
    return [f"--param=p{number}=float:0:1" for number in range(count)]


def test_parameters_and_choices_on_the_command_line():
    accepted("tune", *parameters(200), "--trials", 2, *REPORT)
    assert "200 parameters" in refused("tune", *parameters(201), *REPORT)
    listed = "--param=p=" + ",".join(map(str, range(1001)))
    assert "1000 choices" in refused("tune", listed, *REPORT)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_largest_space_and_the_most_epochs_are_searched(algorithm):
    done = python(f"""
        words = lw.Choice([f"w{{i}}" for i in range(1000)])
        space = {{f"p{{i}}": words if i % 2 else lw.Int(-10**15, 10**15) for i in range(200)}}
        most = {{"max_epochs": 10**9, "trials": 10**9, "budget": "1MJ"}}
        study = lw.Study(space, algorithm="{algorithm}", **most)
        for turn in range(12):
            job = study.ask()
            study.tell(job.trial, job.until, job.params["p0"] / 1e15, joules=1)
        print(study.joules)
    """)
    assert done.stdout == "12.0\n"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("lw.Study({f'p{i}': lw.Float(0, 1) for i in range(201)})", "200 parameters"),
        ("lw.tune(print, {f'p{i}': lw.Float(0, 1) for i in range(201)})", "200 parameters"),
        ("lw.Choice(range(10**15))", "1000 choices"),
        ("lw.Study({'x': lw.Float(0, 1)}, max_epochs=10**9 + 1)", "at most 1000000000"),
        ("lw.ActiveLearner(['a', 'é' * (8 << 20) + 'x'])", "text 1 is over 16 MiB"),
        ("lw.ActiveLearner(['a']).sift(['x' * (17 << 20)])", "16 MiB"),
        ("lw.ActiveLearner(['a'], classes=range(10_001))", "10000 is the most"),
    ],
)
def test_python_raises_a_value_error(call, cause):
    last_line = python(call, status=1).stderr.splitlines()[-1]
    assert last_line.startswith("ValueError")
    assert cause in last_line


def test_a_learner_goes_on_after_a_refusal():
    done = python("""
        import contextlib
        learner = lw.ActiveLearner([f"text {i}" for i in range(10_001)] + ["x" * (16 << 20)])
        with contextlib.suppress(ValueError):
            learner.teach(range(10_001), range(10_001))
        print(learner.classes, learner.labels)
        print(learner.teach([0, 1], ["a", "b"]).predict(["text 1"]))
    """)
    assert done.stdout == "[] {}\n['b']\n"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sparse("t.toml", b"", 8000 * MIB), "1 MiB"),
        (lambda: save("t.toml", "a." * 400_000 + "a = 1"), "100 levels"),
        (lambda: save("t.toml", "[" + '",".' * 200_000 + "a]"), "100 levels"),
        (lambda: save("t.toml", "a = " + "[" * 400_000), "depth of 256"),
    ],
    ids=["bytes", "keys", "quoted keys", "lists"],
)
def test_an_option_file_and_the_configuration(make, cause, monkeypatch):
    assert cause in refused("tune", make())
    monkeypatch.setenv("LEANWATT_CONFIG", "t.toml")
    assert cause in refused("run", "--", "true")


def test_points_that_are_no_keys_do_not_count_as_nesting():
    rates = [number / 1000 for number in range(1, 300)]
    save("t.toml", f"# {'.' * 200}\nname = 'v{'.0' * 20}'\ntrials = 1\n[params]\nlr = {rates}\n")
    accepted("tune", "t.toml", *REPORT)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sparse("t.csv", b"score\n", 8000 * MIB), "100 MB"),
        (lambda: save("t.csv", "score" + "," * 50_000_000), "16384 columns"),
        (lambda: save("t.csv", "score" + ",x" * 10_000 + "\n1" * 1_000_000), "10 million cells"),
    ],
    ids=["bytes", "columns", "cells"],
)
def test_a_file_of_trials(make, cause):
    assert cause in refused("compare", make(), "t.csv")


def test_a_file_of_intensities():
    assert "200 MB" in refused("run", "--intensity", sparse("t.csv", b"", 8000 * MIB), "--", "true")


def test_a_report_after_a_long_word_takes_no_longer_than_its_length():
    line = "leanwatt: " + "x" * 60_000 + ", epoch=$i score=1"
    script = f'for i in $(seq 40); do echo "{line}"; done'
    accepted("tune", *parameters(1), "--trials", 1, "--", "sh", "-c", script)

"""The first paper's two experiments, at their tiny size."""

import gzip
import json
import random
import tomllib
from pathlib import Path

import pytest

from tests.command import leanwatt_json
from tests.data.tables import delimited, save
from tests.modelling.samples import read_csv, reviews
from tests.papers.experiments import EXAMPLES, commands_in, experiment, interrupt


def imdb_table(count=90):
    """Each review is there twice."""
    rows = [(f"{text} {i}", label) for i, (text, label) in enumerate(reviews(count))]
    text = delimited([("review", "sentiment"), *rows, (), *rows])
    return save("imdb.csv.gz", gzip.compress(text.encode()))


def cifar_folder(count=20):
    Path("cifar").mkdir()
    chance = random.Random(0)
    for batch in ("data_batch_1", "test_batch"):
        records = (bytes([i % 2]) + chance.randbytes(3072) for i in range(count))
        save(f"cifar/{batch}.bin", b"".join(records))
    return "cifar"


def step(name):
    return json.loads(Path(f"out/steps/{name}.json").read_text())


def check_studies(space, names):
    """Every trial lies in the paper's space, and the picks' table holds the studies' figures."""
    params = tomllib.loads((EXAMPLES / space).read_text())["params"]
    picks = read_csv("out/picks.csv")
    assert [pick["study"] for pick in picks] == names
    for pick in picks:
        study = step(pick["study"])
        for trial in study["trials"]:
            assert trial["params"].keys() == params.keys()
            assert all(value in params[name] for name, value in trial["params"].items())
        assert float(pick["co2e_g"]) == pytest.approx(0.19 * study["energy_wh"])
        assert float(pick["test_accuracy"]) == step(f"{pick['study']}.test")["accuracy"]
    co2e = {pick["arm"]: float(pick["co2e_g"]) for pick in picks}
    share = co2e["lean"] / co2e["red"]
    assert f"| lean against red | {share:.2f} (" in Path("out/summary.md").read_text()
    compared = json.loads(Path("out/green-against-red.json").read_text())
    assert [group["members"] for group in compared["groups"]] == [names[1:2], names[2:3]]
    assert names[1] in Path("out/report.html").read_text()


def test_imdb_is_interrupted_and_resumed():
    command = "imdb.py", imdb_table(), "--size", "tiny", "--algorithm", "pbt"
    interrupt(*command, once="ledger/studies/red-pbt-1/logs/1.log")
    single = step("single-2")
    resumed = experiment(*command).stdout
    assert "--name single-2" not in resumed
    assert step("single-2") == single
    check_studies("imdb.toml", ["single-2", "red-pbt-1", "green-pbt-1", "lean-2"])
    assert len(step("red-pbt-1")["trials"]) == 3

    texts = [row["text"] for part in Path("out/data").iterdir() for row in read_csv(part)]
    assert len(set(texts)) == len(texts) == 64

    runs = leanwatt_json("runs", "--all", "--dir", "out/ledger")
    assert set(commands_in(experiment(*command).stdout)) == {"compare", "report"}
    assert leanwatt_json("runs", "--all", "--dir", "out/ledger") == runs

    imdb_table(91)
    assert "other data. Give another --out" in experiment(*command, status=1).stderr


def test_cifar10_runs_and_another_budget_adds_only_its_own_study():
    command = "cifar10.py", cifar_folder(), "--size", "tiny", "--algorithm", "asha"
    experiment(*command)
    check_studies("cifar10.toml", ["single-4", "red-asha-1", "green-asha-1", "lean-4"])
    official = Path("cifar/test_batch.bin").read_bytes()
    assert official.endswith(Path("out/data/test/data_batch_1.bin").read_bytes())
    again = commands_in(experiment(*command, "--lean-budget", "0.5").stdout)
    assert again[:3] == ["tune", "predict", "compare"]
    assert read_csv("out/picks.csv")[-1]["study"] == "lean-4-budget0.5"


def test_data_that_does_not_fit_is_refused_before_any_work():
    def refusal(*command):
        return experiment(*command, status=1).stderr

    assert "needs 4,400 examples, and the data has 90" in refusal("imdb.py", imdb_table())
    assert "two columns" in refusal("imdb.py", save("wide.csv", "id,text,label\n1,fine,good\n"))
    assert "No such file" in refusal("imdb.py", "missing.csv")
    assert "binary version" in refusal("cifar10.py", ".")
    for part in ("train/pos", "test/neg", "train/unsup"):
        Path("aclImdb", part).mkdir(parents=True)
        save(f"aclImdb/{part}/0_1.txt", f"a review in {part}")
    assert "the data has 2." in refusal("imdb.py", "aclImdb")
    assert not Path("out").exists()

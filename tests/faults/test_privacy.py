"""What is passed on to others holds nothing of this machine's folders or command lines."""

from pathlib import Path

from tests.command import leanwatt, leanwatt_json
from tests.data.tables import save
from tests.faults.rig import ENCODER, files
from tests.modelling.samples import table
from tests.simulating import runs


def test_reports_and_models_name_no_folder_and_no_secret():
    folder = Path("confidential").resolve()
    folder.mkdir()
    data, model = runs.table(name=folder / "reviews.csv"), folder / "model"
    leanwatt("run", "--", "TOKEN=a/hunter2", "python", status=127)
    leanwatt("run", "--", "python train.py --token a/hunter2", status=127)
    leanwatt("train", data, "--model", ENCODER, "--epochs", 1, "--out", model)
    leanwatt("predict", model, data, "--out", folder / "out.csv")
    search = ["--trials", 1, "--max-epochs", 1, "--out", folder / "tuned"]
    leanwatt("tune", "--model", model, "--data", data, *search)
    leanwatt("simulate", data, "--model", model)
    leanwatt("label", data, "--model", model, "--finish", "--epochs", 1, "--out", folder / "final")
    leanwatt("report")
    leanwatt("export", "--out", "emissions.csv")

    trials = [save(folder / f"{name}.csv", "energy_wh,accuracy\n1,0.5\n2,0.6\n") for name in "abc"]
    leanwatt("report", f"{trials[0]},{trials[1]}", trials[2], "--out", "files.html")

    shared = files(folder / "tuned")
    shared |= {
        name: Path(name).read_bytes() for name in ["report.html", "files.html", "emissions.csv"]
    }
    for name, content in shared.items():
        for private in ["confidential", "hunter2", str(Path.cwd()), str(ENCODER.parent)]:
            assert private.encode() not in content, name
    assert b"train reviews.csv" in shared["report.html"]


def test_files_of_one_name_stay_two_labellings():
    for folder in ("a", "b"):
        Path(folder).mkdir()
        leanwatt("label", table(f"{folder}/t.csv"), "--model", "bilstm", "--export", "out.csv")
    assert len({run["name"] for run in leanwatt_json("runs")}) == 2

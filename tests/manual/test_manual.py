"""Follows each page of the manual from top to bottom, as its reader would."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import leanwatt as lw
from benchmarks.common import offline
from tests.command import leanwatt
from tests.labelling.rig import Person, Server
from tests.manual.files import TEXTS, fill_cache, write_files
from tests.manual.pages import NAMES, examples, pages

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    fill_cache(folder)
    return folder


def label_in_the_browser(arguments, classes):
    server = Server(*arguments)
    try:
        truth = {text: classes[i % len(classes)] for i, text in enumerate(TEXTS)}
        assert Person(server).label(truth, 12)
        server.stop()
    finally:
        server.kill()


class Reader:
    def __init__(self):
        self.names, self.classes = {"__name__": "manual"}, []
        exec(NAMES, self.names)

    def sh(self, line):
        words = shlex.split(line, comments=True)
        if words[:2] == ["leanwatt", "label"] and not {"--finish", "--export"} & set(words):
            if "--classes" in words:
                self.classes = words[words.index("--classes") + 1].split(",")
            return label_in_the_browser(words[2:], self.classes)
        done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        for written in re.findall(r"--(?:out|json|export) (\S+)", line):
            assert Path(written).exists(), line
        return None

    def python(self, code):
        if "mlflow" in code:  # which is only imported where there is no network
            if subprocess.run(offline(["true"]), check=False).returncode != 0:
                pytest.skip("MLflow is only run cut off from the network")
            script = f"{NAMES}\nresult = lw.tune(train, space, max_epochs=2, trials=2)\n{code}"
            store = {"MLFLOW_TRACKING_URI": "mlruns", "MLFLOW_ALLOW_FILE_STORE": "true"}
            store |= {"MLFLOW_DISABLE_TELEMETRY": "true", "HOME": str(Path.cwd())}
            subprocess.run(
                offline([sys.executable, "-c", script]), env=os.environ | store, check=True
            )
            return
        if "Trainer(" in code:
            exec(Path(__file__).with_name("framework_names.py").read_text(), self.names)
        if "lw.Study(" in code:
            exec("def fit_one_epoch(model, fit=fit_one_epoch): return fit(model), 10", self.names)
        exec(code, self.names)
        if "def train(" in code:
            assert lw.tune(self.names["train"], self.names["space"], max_epochs=2, trials=1).best

    def toml(self, code):
        Path("example.toml").write_text(code)
        leanwatt("tune", "example.toml")

    def cpp(self, code):
        """The build compiles it: see CMakeLists.txt."""
        subprocess.run(["manual_example"], check=True)

    def cmake(self, code):
        """`./dev package cmake` builds the example that has these calls."""
        example = (Path(__file__).parents[2] / "examples/cpp/CMakeLists.txt").read_text()
        assert all(call in example for call in re.findall(r"\w+\(", code))


@pytest.mark.parametrize(
    "page", [page for page in pages() if page != "docs/ray.md"]
)  # see tests/ray
def test_the_pages_examples_run(page, cache, monkeypatch):
    for name, value in {"HF_HUB_CACHE": cache, "HF_HUB_OFFLINE": 1, "OMP_NUM_THREADS": 1}.items():
        monkeypatch.setenv(name, str(value))
    write_files()
    leanwatt("run", "--name", "train", "--", "true")
    reader = Reader()
    if page == "docs/reports.md":  # which goes on from docs/compare.md
        for goal in ("red", "green"):
            leanwatt("tune", "study.toml", "--name", goal, "--goal", goal)
    for language, code in examples(page):
        getattr(reader, language)(code)

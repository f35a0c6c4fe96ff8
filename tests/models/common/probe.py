"""Runs network_probe, which drives a network through models/classifier.h."""

import json
import os
import subprocess
import tempfile

import numpy as np

OPTIMIZERS = ["adam", "rmsprop", "sgd"]
# With "default" the networks take ATen's operations, as they do on a GPU.
ENGINES = {"kernels": {}, "aten": {"ATEN_CPU_CAPABILITY": "default"}}


class Refused(Exception):
    """The message of a UsageError."""


def images(pixels, labels=()):
    """Examples from bytes of count x side x side x 3, kept in the current folder."""
    with tempfile.NamedTemporaryFile(dir=".", delete=False) as file:
        file.write(pixels.tobytes())
    return {"pixels": file.name, "side": pixels.shape[1], "labels": list(map(int, labels))}


def texts(lines, labels=()):
    return {"texts": list(lines), "labels": list(map(int, labels))}


def run(model, train, actions, *, test=None, env=None, **recipe):
    """Starts a trainer, and gives the results of those actions that have one:

    ("epoch", N): its loss. ("fit",): all epochs. ("predict",): probabilities for `test`.
    ("save", FOLDER), ("predict_with", FOLDER), ("checkpoint", FILE) and ("restore", FILE).
    """
    if "optimizer" in recipe:
        recipe["optimizer"] = OPTIMIZERS.index(recipe["optimizer"])
    classes = [f"class {i}" for i in range(max(train["labels"], default=0) + 1)]
    job = {"model": model, "train": train, "test": test or train, "classes": classes}
    done = subprocess.run(
        ["network_probe"],
        input=json.dumps(job | {"recipe": recipe or {"seed": 0}, "actions": actions}),
        env=os.environ | {"OMP_NUM_THREADS": "1"} | (env or {}),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode == 2:
        raise Refused(done.stderr)
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    return [np.reshape(r, (-1, len(classes))) if isinstance(r, list) else r for r in results]

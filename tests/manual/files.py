"""The files and models that the manual's commands leave to their reader."""

import json
import random
from pathlib import Path

import pandas as pd

from tests.labelling.rig import sample, write_table
from tests.modelling.samples import pictures, table

TRAIN = """
import argparse, pathlib
parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=0.01)
parser.add_argument("--until", type=int, default=2)
parser.add_argument("--checkpoint", type=pathlib.Path, default=pathlib.Path())
options, _ = parser.parse_known_args()
saved = options.checkpoint / "epoch"
for epoch in range(int(saved.read_text()) if saved.exists() else 0, options.until):
    print(f"leanwatt: epoch={epoch + 1} accuracy={1 - (1 - options.lr) ** (epoch + 1)}")
if options.checkpoint.name:
    saved.write_text(str(options.until))
"""
STUDY = (
    'command = "python -S train.py"\ntrials = 2\nmax-epochs = 2\n[params]\nlr = "log:1e-4:1e-1"\n'
)
ENCODERS = {
    "sentence-transformers/all-MiniLM-L6-v2": "bert",
    "FacebookAI/xlm-roberta-base": "xlm-roberta",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "distilbert",
}
TEXTS = list(sample(40))


def write_files():
    Path("train.py").write_text(TRAIN)
    Path("study.toml").write_text(STUDY)
    Path("DE_2026_hourly.csv").write_text("Datetime (UTC),Carbon intensity\n2026-01-01 00:00,400\n")
    table("reviews.csv", count=30)
    table("labelled.csv", count=150)
    for name in ("new.csv", "texts.csv", "feedback.csv"):
        write_table([(text, "web") for text in TEXTS], ["text", "channel"], name)
    pd.DataFrame({"text": TEXTS}).to_parquet("pool.parquet")
    pictures("photos", count=3)
    Path("cifar10").mkdir()
    for batch in ("data_batch_1", "test_batch"):
        records = (bytes([i % 2]) + random.Random(i).randbytes(3072) for i in range(4))
        Path(f"cifar10/{batch}.bin").write_bytes(b"".join(records))


def fill_cache(cache):
    """A Hugging Face cache that holds small random models under the manual's names."""
    import timm
    from safetensors.torch import save_file

    from tests.models.encoder import tiny

    def snapshot(name):
        folder, commit = cache / f"models--{name.replace('/', '--')}", "0" * 40
        (folder / "refs").mkdir(parents=True)
        (folder / "refs" / "main").write_text(commit)
        (folder / "snapshots" / commit).mkdir(parents=True)
        return folder / "snapshots" / commit

    for name, family in ENCODERS.items():
        tiny.save_model(snapshot(name), family)
    folder = snapshot("timm/efficientnet_b0.ra_in1k")
    save_file(timm.create_model("efficientnet_b0").state_dict(), folder / "model.safetensors")
    colours = {"mean": [0.5] * 3, "std": [0.25] * 3}
    config = {"architecture": "efficientnet_b0", "pretrained_cfg": colours}
    (folder / "config.json").write_text(json.dumps(config))

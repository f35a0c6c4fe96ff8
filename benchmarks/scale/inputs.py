"""Inputs of any size. Each is made once, in the folder above the one that the work runs in."""

import csv
import gzip
import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import data_folder
from benchmarks.scale.cost import call

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def once(name: str, make: Callable[[Path], object]) -> Path:
    path = Path.cwd().parent / name
    if not path.exists():
        make(Path("unfinished"))
        Path("unfinished").rename(path)
    return path


class Texts(NamedTuple):
    """Stretches of Yahoo! Answers, with a tenth of the words typical of the class."""

    words: int
    classes: int

    def __str__(self) -> str:
        return f"{'long' if self.words > 100 else 'short'}, {self.classes} classes"

    def class_names(self) -> list[str]:
        return [f"class {i}" for i in range(self.classes)]

    def table(self, rows: int) -> Path:
        name = f"{self.words}-words-{self.classes}-classes-{rows}.csv"
        return once(name, lambda path: self.write(path, rows))

    def write(self, path: Path, rows: int) -> None:
        source = data_folder() / "text" / "yahoo_answers_2class.csv.gz"
        with gzip.open(source, "rt", newline="", encoding="utf-8") as file:
            corpus = " ".join(row["text"] for row in csv.DictReader(file)).split()
        chance = random.Random(0)
        plain = [word for word in dict.fromkeys(corpus) if word.isalpha() and len(word) > 4]
        typical = {name: chance.sample(plain[:5000], 10) for name in self.class_names()}
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["text", "label"])
            for label in (self.class_names() * rows)[:rows]:
                length = chance.randint(self.words // 2, self.words * 3 // 2)
                start = chance.randrange(len(corpus) - length)
                words = corpus[start : start + length]
                for place in chance.sample(range(length), length // 10):
                    words[place] = chance.choice(typical[label])
                writer.writerow([" ".join(words), label])


SHORT, LONG, MANY = Texts(20, 2), Texts(400, 2), Texts(20, 100)


def images(count: int) -> Path:
    """The first of CIFAR-10's, and a fifth as many to validate on."""

    def make(folder: Path) -> None:
        folder.mkdir()
        for batch, records in (("data_batch_1.bin", count), ("test_batch.bin", count // 5)):
            whole = (data_folder() / "cifar10" / batch).read_bytes()
            (folder / batch).write_bytes(whole[: 3073 * records])
        shutil.copy(data_folder() / "cifar10" / "batches.meta.txt", folder)

    return once(f"cifar-{count}", make)


def small_encoder() -> Path:
    """A corner of MiniLM: two layers of 64 numbers. Its products hide no other cost."""

    def make(folder: Path) -> None:
        from huggingface_hub import hf_hub_download
        from safetensors.numpy import load_file, save_file

        def cached(name: str) -> Path:
            return Path(hf_hub_download(MINILM, name, local_files_only=True))

        folder.mkdir()
        shutil.copy(cached("tokenizer.json"), folder)
        sizes = {"hidden_size": 64, "intermediate_size": 256}
        sizes |= {"num_hidden_layers": 2, "num_attention_heads": 2}
        config = json.loads(cached("config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | sizes))
        kept = {384: slice(64), 1536: slice(256)}
        weights = {
            name: weight[tuple(kept.get(size, slice(None)) for size in weight.shape)].copy()
            for name, weight in load_file(cached("model.safetensors")).items()
            if not name.startswith(tuple(f"encoder.layer.{i}." for i in range(2, 6)))
        }
        save_file(weights, folder / "model.safetensors")

    return once("small-encoder", make)


def ledger(runs: int) -> Path:
    def make(folder: Path) -> None:
        call("calls.spans", runs)
        Path(".leanwatt").rename(folder)

    return once(f"ledger-{runs}", make)

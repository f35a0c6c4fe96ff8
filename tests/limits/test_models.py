"""Images and a model's files past the limits of docs/limits.md are refused at once."""

import io
import json
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image

from tests.data.tables import save
from tests.limits.capped import MIB, program, refused, sparse
from tests.modelling.samples import pictures

DEEP = "[" * 1_000_000 + "]" * 1_000_000


def small(form, **options):
    file = io.BytesIO()
    Image.new("RGB", (16, 16)).save(file, form, **options)
    return file.getvalue()


def png(side):
    header = b"IHDR" + struct.pack(">II", side, side) + small("PNG")[24:29]
    return small("PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + small("PNG")[33:]


def jpeg(side):
    return small("JPEG").replace(b"\x08\x00\x10\x00\x10", struct.pack(">BHH", 8, side, side))


def scans(count):
    whole = small("JPEG", progressive=True)
    return whole[:-2] + whole[whole.rindex(b"\xff\xda") : -2] * count + whole[-2:]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: save("a.png", png(60_000)), "128 million"),
        (lambda: save("a.jpg", jpeg(11_314)), "128 million"),
        (lambda: save("a.jpg", scans(500)), "500 scans"),
        (lambda: sparse("a.png", png(16), 512 * MIB + 1), "512 MiB"),
    ],
    ids=["png", "jpeg", "scans", "bytes"],
)
def test_an_image(make, cause):
    assert cause in program("data_probe", "pixels", make(), "out", 32, status=2).stderr


def header(text):
    return struct.pack("<Q", len(text)) + text.encode()


def steps(count):
    splitter = {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}] * count}
    return json.dumps({"pre_tokenizer": splitter})


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("config.json", lambda name: save(name, '{"a":' + DEEP + "}"), "100 levels"),
        ("config.json", lambda name: sparse(name, b"{", 17 * MIB), "16 MiB"),
        ("tokenizer.json", lambda name: save(name, DEEP), "too deep"),
        ("tokenizer.json", lambda name: save(name, steps(50_000)), "100 levels"),
        ("vocab.txt", lambda name: sparse(name, b"", 257 * MIB), "256 MiB"),
        ("model.safetensors", lambda name: save(name, header('{"a":' + DEEP + "}")), "100 levels"),
        (
            "model.safetensors",
            lambda name: sparse(name, struct.pack("<Q", 101 * MIB) + b"{", 102 * MIB),
            "100 MiB",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_models_file(name, make, cause):
    Path("model").mkdir()
    save("model/config.json", '{"model_type": "bert"}')
    save("model/vocab.txt", "[UNK]\n[CLS]\n[SEP]\n")
    save("model/model.safetensors", header("{}"))
    make(f"model/{name}")
    save("t.csv", "text\nsome words\n")
    assert cause in refused("embed", "t.csv", "--model", "model", "--out", "out.npy")


def test_a_model_that_outgrows_the_memory_names_the_way_out():
    train = ["leanwatt", "train", pictures("images"), "--image-size", 1024, "--device", "cpu"]
    last = program(*train, status=1).stderr.splitlines()[-1]
    assert last.startswith("leanwatt: there is not enough memory for this model")
    assert "--image-size" in last
    assert not Path("model").exists()

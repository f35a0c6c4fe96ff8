"""What each fuzzer starts from. `seeds.py` lists the targets; `seeds.py TARGET FOLDER` writes."""

import base64
import gzip
import io
import json
import struct
import sys
from pathlib import Path

TEXT = 'Crème brûlée, "the best" [SEP] in town <s> 語 🙂'
ROWS = [("id", "text", "label"), *((i, f"A few words, number {i}", "ab"[i % 2]) for i in range(6))]


def seed(picks, *pieces):
    """As fuzz.h takes it apart: a byte for each choice, then pieces between dividers."""
    encoded = [piece if isinstance(piece, bytes) else piece.encode() for piece in pieces]
    return bytes(picks) + b"\n--\n".join(encoded)


def budget():
    yield from (seed([0], text) for text in ("50Wh", "2.5e298 MWh", "10 gCO2e", "30min"))
    yield seed([1], "90")


def images():
    from PIL import Image

    yield seed([1, 1], "cat\ndog\n", b"\1" + bytes(3072))
    yield seed([1, 0], "été\r\n", bytes(3073))
    for form, mode in (("PNG", "RGBA"), ("PNG", "P"), ("JPEG", "RGB"), ("JPEG", "CMYK")):
        exif, file = Image.Exif(), io.BytesIO()
        exif[0x112] = 6
        Image.new(mode, (9, 5)).save(file, form, exif=exif, progressive=mode == "RGB")
        yield seed([0, 1], file.getvalue())


def intensity():
    yield b'Zone\nDatetime (UTC),"Carbon intensity (direct)"\n2024-01-31 13:00:00,380.5\n'
    yield b"date;intensity\r\n2024/01/31T13:00:00.000+01:00;1,5\r\n2024-02-01;n/a\r\n# end"


def kernel():
    for cpu in ("AMD EPYC 7763 64-Core Processor", "Intel(R) Xeon(R) CPU E5-2686 v4 @ 2.30GHz"):
        yield seed(
            [],
            "a) b (c",
            f"cpu family\t: 25\nmodel\t: 1\nmodel name\t: {cpu}\nsiblings\t: 8\nflags\t: fpu\n",
            "cpu  100 0 50 999 9 0 0 9 0 0\n",
            "MemTotal: 62500000 kB\nMemAvailable: 31250000 kB\n",
            "0::/job\n3:cpu,memory:/job\n",
            "30 23 0:26 / /cg rw - cgroup2 cgroup2 rw\n31 2 0:2 / /cg rw - cgroup cgroup rw,cpu\n",
            *("250000 100000", "4000", "package-0", "262143328850", "1000"),
            *("amdgpu", "35000000", "300000000", "9000"),
        )


def options():
    study = 'budget = "5Wh"\nminimize = true\nstart = [{a = 1.5}]\ncommand = "sh -c \'x y\'"\n'
    yield seed([0], study + '[params]\nlr = "log:1e-4:1"\nopt = ["a,b", 2, [true]]\n')
    yield seed([1], 'country = "DE"\npue = 1.2\ndir = "~/x"\nintensity = "a.csv"\ncpu-threads = 8')


def parquet():
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = {"text": [TEXT, None], "n": [1.5, 2], "tags": [[{"a": 1}], []]}
    dates = {"text": pa.array(["a", "a"]).dictionary_encode(), "on": pa.array([1, 2], pa.date64())}
    for content in (columns, dates):
        file = io.BytesIO()
        pq.write_table(pa.table(content), file, compression="none", store_schema=content is dates)
        yield seed([0] * 7, file.getvalue())


def reports():
    yield seed([], "", "", "leanwatt: epoch=3/10 acc", "uracy=tensor(0.91, device=0)\r\x1b[1m0.5\n")
    yield seed([], "f1", "", "leanwatt: f1=91%, x=2\nTest f1: 0.91e-1\n")
    yield seed([], "", r"(?P<epoch>\d+) acc (?P<value>\S+)", "Epoch 2 acc nan\n")


def safetensors():
    tensor = {"dtype": "F32", "shape": [1, 2], "data_offsets": [0, 8]}
    header = json.dumps({"__metadata__": {"format": "pt"}, "w": tensor})
    yield seed([0], header, bytes(8))
    yield seed([1], struct.pack("<Q", len(header)) + header.encode() + bytes(8))


def space():
    yield seed(
        [], "--lr={lr}", "lr=log:1e-4:1e-1", "opt=adam,s\\,gd", "m=float:0:1:0.1 if opt=adam"
    )
    yield seed([], "{n} {until}", "n=logint:1:400:shape", "epochs=5,10:epochs", "u=int:-8:256:32")


def table():
    for name, (separator, quote) in enumerate([(",", '"'), ("\t", ""), (";", "'")]):
        lines = "".join(separator.join(f"{quote}{c}{quote}" for c in row) + "\n" for row in ROWS)
        yield seed([name] + [0] * 6, "March\n\n" + lines + f"Total{separator}15{separator}\n")
    yield seed([0] * 7, 'sep=;\r\ntext;label\r\n"two\nlines ""é"" \\"";a\r\n'.encode("utf-16"))
    yield seed([0] * 7, gzip.compress(b"text,label\nsome words,a\n", mtime=0))
    yield seed([2] + [0] * 6, "__label__a some words\n__label__b more words\n")
    row = {"text": TEXT + "\n", "n": -1.5e3, "ok": True, "meta": {"x": [None, "}"]}}
    yield seed([3] + [0] * 6, json.dumps(row) + '\n{"n": NaN, "id": 12}')
    yield seed([3] + [0] * 6, json.dumps([row, row], indent=1))


def tokenizer():
    words = ["[UNK]", "[CLS]", "[SEP]", "<s>", "</s>", "in", "t", "##own", "o", "to", "▁", "Ġ"]
    ids = {word: number for number, word in enumerate(words)}
    added = {"id": 2, "content": "[SEP]", "lstrip": True, "rstrip": True, "single_word": True}
    settings = json.dumps({"do_lower_case": True, "added_tokens_decoder": {"2": added}})
    yield seed([1], TEXT, settings, "\n".join(words))
    yield seed([2], TEXT, settings, json.dumps(ids), "#version\nt o")
    charsmap = base64.b64encode(
        struct.pack("<4I", 12, 0x43 << 10, 0xD43, 1 << 31) + b"x\0"
    ).decode()
    steps = [
        {"type": "Precompiled", "precompiled_charsmap": charsmap},
        {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "},
        *({"type": name} for name in ("NFKC", "Strip", "Lowercase", "BertNormalizer")),
    ]
    splits = [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁"}]
    whole = {
        "added_tokens": [added | {"normalized": True}],
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": splits},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [{"SpecialToken": {"id": "s"}}, {"Sequence": {}}],
            "special_tokens": {"s": {"ids": [3]}},
        },
    }
    for model in (
        {"type": "Unigram", "unk_id": 0, "vocab": [[word, -1.5] for word in words]},
        {"type": "BPE", "vocab": ids, "merges": [["t", "o"]], "unk_token": "[UNK]"},
        {"type": "WordPiece", "vocab": ids, "max_input_chars_per_word": 5},
    ):
        yield seed([0], TEXT, "{}", json.dumps(whole | {"model": model}))


def trials():
    yield seed([0], 'Study\ntrial,accuracy,Energy (kWh),source\n1,91%,"1,234.5",measured\nTotal,,2')
    yield seed([1], "my f1;CO₂e g;lr\r\n0,5;1.234,5;n/a\r\n# note\r\n0,25;2;1e-3\r\nmean;1;1")


def xlsx():
    kinds = {"a": "worksheet", "b": "worksheet", "styles": "styles", "strings": "sharedStrings"}
    relations = "".join(
        f"<Relationship Id='{p}' Type='{t}' Target='{p}'/>" for p, t in kinds.items()
    )
    yield seed(
        [],
        f"<r>{relations}</r>",
        "<w><workbookPr date1904='1'/><sheet name='A' id='a'/><sheet id='b' state='hidden'/></w>",
        "<s><numFmt numFmtId='164' formatCode='[red]\"x\"dd'/><cellXfs><xf/><xf numFmtId='164'/>"
        "</cellXfs></s>",
        "<s><si><t>text</t></si><si><r><t>a _x000D_ b</t></r><rPh><t>c</t></rPh></si></s>",
        "<s><row r='1'><c t='s'><v>0</v></c></row><row><c r='A2' t='s'><v>1</v></c><c s='1'>"
        "<v>45000.5</v></c><c t='b'><v>1</v></c><c><f>A1</f></c><c><v>-12</v></c></row>"
        "<row><c t='inlineStr'><t>d</t></c><c t='d'><v>2024-01-31</v></c></row></s>",
        "<s><row><c><v>1e3</v></c></row></s>",
    )


TARGETS = [budget, images, intensity, kernel, options, parquet, reports, safetensors, space, table]
TARGETS += [tokenizer, trials, xlsx]

if __name__ == "__main__":
    targets = {target.__name__: target for target in TARGETS}
    if len(sys.argv) == 1:
        print(*targets)
    else:
        folder = Path(sys.argv[2])
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(targets[sys.argv[1]]()):
            (folder / f"seed-{number}").write_bytes(content)

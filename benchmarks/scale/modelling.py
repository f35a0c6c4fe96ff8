"""Reading tables, and training and applying the built-in models."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.scale import inputs
from benchmarks.scale.cost import Ladder, apart, leanwatt
from benchmarks.scale.inputs import LONG, MANY, MINILM, SHORT

type Data = Callable[[int], Path]


def fetch_minilm() -> None:
    Path("one.csv").write_text("text\nThis fetches the model.\n")
    apart(lambda: leanwatt("embed", "one.csv", "--model", MINILM, "--out", "one.npy"))


def start_of(model: str) -> object:
    if model == "small encoder":
        return inputs.small_encoder()
    return {"MiniLM": MINILM}.get(model, model.lower())


def train(model: str, data: Data, count: int, out: object = "model") -> None:
    leanwatt("train", data(count), "--model", start_of(model), "--epochs", 1, "--out", out)


def trained(model: str, data: Data) -> Path:
    name = f"{model} on {data(300).stem}"
    return inputs.once(name, lambda folder: train(model, data, 300, folder))


def predict(model: str, data: Data, count: int, out: str = "out.csv") -> None:
    leanwatt("predict", trained(model, data), data(count), "--out", out)


def embed(model: str, data: Data, count: int, out: str = "out.npy") -> None:
    leanwatt("embed", data(count), "--model", start_of(model), "--out", out)


def ladder(
    name: str, work: Callable[..., None], model: str, data: Data, sizes: tuple[int, int, int]
) -> Ladder:
    def prepare(count: int) -> None:
        data(count)
        start_of(model)
        if getattr(work, "func", work) is predict:
            trained(model, data)

    unit = "images" if data is inputs.images else "texts"
    return Ladder(name, unit, sizes, partial(work, model, data), prepare)


def tables() -> Iterator[Ladder]:
    for texts, rows in [(SHORT, 10_000), (MANY, 10_000), (LONG, 2000)]:
        yield Ladder(
            f"`inspect`, {texts}",
            "texts",
            (100, rows, 10 * rows),
            lambda n, t=texts: leanwatt("inspect", t.table(n)),
            texts.table,
        )
    for form in ("csv", "jsonl", "parquet", "xlsx"):
        work = partial(predict, out=f"out.{form}")
        yield ladder(
            f"`predict` to {form}, BiLSTM", work, "BiLSTM", MANY.table, (100, 2000, 20_000)
        )
    work = partial(embed, out="out.csv")
    yield ladder(
        "`embed` to csv, small encoder", work, "small encoder", SHORT.table, (30, 1000, 10_000)
    )


def tune_model(model: str, data: Data, count: int) -> None:
    study = ["--trials", 3, "--max-epochs", 1, "--out", "model"]
    leanwatt("tune", "--model", start_of(model), "--data", data(count), *study)


def models() -> Iterator[Ladder]:
    """Each size is the usual one for training; predicting takes three times as many."""
    for model, texts, usual in [
        ("MiniLM", SHORT, 50),
        ("small encoder", MANY, 500),
        ("small encoder", LONG, 50),
        ("BiLSTM", MANY, 1000),
        ("BiLSTM", LONG, 100),
    ]:
        least = max(20, 2 * texts.classes)
        sizes = (least, usual, 10 * usual)
        yield ladder(f"`train`, {model}, {texts}", train, model, texts.table, sizes)
        sizes = (10, 3 * usual, 30 * usual)
        yield ladder(f"`predict`, {model}, {texts}", predict, model, texts.table, sizes)
    yield ladder(f"`embed`, MiniLM, {SHORT}", embed, "MiniLM", SHORT.table, (10, 100, 1000))
    yield ladder(f"`embed`, MiniLM, {LONG}", embed, "MiniLM", LONG.table, (1, 10, 100))
    for name, work in [("train", train), ("predict", predict)]:
        model = "EfficientNet-B0"
        yield ladder(f"`{name}`, {model}", work, model, inputs.images, (50, 200, 2000))
    name = f"`tune --model`, 3 trials, BiLSTM, {SHORT}"
    yield ladder(name, tune_model, "BiLSTM", SHORT.table, (50, 500, 5000))

"""`leanwatt predict`, against transformers in fp32 and ONNX Runtime in int8. All load the model,
read the table, tokenize, and write predictions.
"""

import tempfile
from pathlib import Path

from benchmarks.common import verdict
from benchmarks.models.texts import (
    MINILM,
    SST2,
    Sample,
    agreement,
    column,
    download,
    peer,
    predict,
    train,
)


def compare(folder: Path, title: str, model: object, sample: Sample) -> bool:
    table, out, graph = sample.write(folder), folder / "theirs.csv", folder / f"{title}.onnx"
    if not graph.exists():
        peer("onnx_graph", model, graph)
    own, rounded = predict(folder, model, table)
    padded = peer("predict_torch", model, table, out, "unsorted")
    eager, exact = peer("predict_torch", model, table, out, "sorted"), column(out, "prediction")
    onnx, theirs = peer("predict_onnx", model, graph, table, out), column(out, "prediction")
    print(f"\npredicting {sample.count} texts of {sample.name} with {title}")
    for who, cost, predictions in [
        ("leanwatt", own, rounded),
        ("transformers fp32, padded per batch", padded, exact),
        ("transformers fp32, sorted by length", eager, exact),
        ("ONNX Runtime int8, sorted by length", onnx, theirs),
    ]:
        same = agreement(predictions, exact)
        print(f"  {who:36} {cost.seconds:6.2f} s {cost.megabytes:6.0f} MB {same:7.1%} as fp32")
    print(f"  speed-up over transformers, sorted: {eager.seconds / own.seconds:.3g}")
    least = min(eager.megabytes, onnx.megabytes)
    return all(
        [
            verdict("  speed-up over transformers, padded", padded.seconds / own.seconds, 4),
            verdict("  speed-up over ONNX Runtime", onnx.seconds / own.seconds, 1.2),
            verdict("  share of the leaner peer's memory", own.megabytes / least, 1, at_most=True),
        ]
    )


def run() -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train(folder, download(MINILM), Sample("ag_news", 320).write(folder), "--epochs", 1)
        verdicts = [
            compare(folder, "MiniLM", folder / "ours", Sample("ag_news", 1000, skip=320)),
            compare(folder, "DistilBERT", download(SST2), Sample("twitter_sentiment", 500)),
            compare(folder, "DistilBERT", download(SST2), Sample("imdb", 32)),
        ]
    return all(verdicts)

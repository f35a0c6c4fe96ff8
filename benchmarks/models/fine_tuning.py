"""One epoch of `leanwatt train`, against transformers with fused AdamW. Both load and save."""

import tempfile
from pathlib import Path

from benchmarks.common import verdict
from benchmarks.models.texts import MINILM, XLMR, Sample, download, peer, train

CASES = [(MINILM, Sample("ag_news", 320)), (XLMR, Sample("twitter_sentiment", 192))]
RECIPE = ["--epochs", 1, "--lr", 2e-5, "--batch-size", 32, "--max-length", 256]


def compare(folder: Path, name: str, sample: Sample) -> bool:
    model, table = download(name), sample.write(folder)
    own = train(folder, model, table, *RECIPE)
    padded = peer("train", model, table, folder / "theirs", *RECIPE)
    grouped = peer("train", model, table, folder / "theirs", *RECIPE, "--group-by-length")
    print(f"\nfine-tuning {name} on {sample.count} texts of {sample.name}")
    rows = {"leanwatt": own, "transformers": padded, "transformers, grouped by length": grouped}
    for who, cost in rows.items():
        print(f"  {who:32} {cost.seconds:6.1f} s {cost.megabytes:6.0f} MB")
    print(f"  speed-up over grouped by length: {grouped.seconds / own.seconds:.3g}")
    least = min(padded.megabytes, grouped.megabytes)
    return all(
        [
            verdict("  speed-up over padded per batch", padded.seconds / own.seconds, 2.2),
            verdict("  share of the peer's memory", own.megabytes / least, 1, at_most=True),
        ]
    )


def run() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        verdicts = [compare(Path(folder), *case) for case in CASES]
    return all(verdicts)

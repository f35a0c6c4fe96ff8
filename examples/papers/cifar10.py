"""Red, Green and lean tuning of EfficientNet-B0. DATA is CIFAR-10's binary version, unpacked."""

import sys
from pathlib import Path

from red_green import Experiment, Size, main

RECORD = 1 + 3 * 32 * 32
CLASSES = b"airplane automobile bird cat deer dog frog horse ship truck".replace(b" ", b"\n")
PRETRAINED = ("--weights", "timm/efficientnet_b0.ra_in1k")


def read(folder: Path) -> list[bytes]:
    batches = [*sorted(folder.glob("data_batch_*.bin")), *folder.glob("test_batch.bin")]
    if not batches or any(batch.stat().st_size % RECORD for batch in batches):
        sys.exit(f"{folder} must hold whole data_batch_N.bin files, of CIFAR-10's binary version.")
    records = b"".join(batch.read_bytes() for batch in batches)
    return [records[start : start + RECORD] for start in range(0, len(records), RECORD)]


def encode(records: list[bytes]) -> dict[str, bytes]:
    return {"/data_batch_1.bin": b"".join(records), "/batches.meta.txt": CLASSES}


CIFAR10 = Experiment(
    description=__doc__,
    space=Path(__file__).with_suffix(".toml"),
    middle="lr=0.00125,epochs=10,optimizer=adam,batch_size=32",
    algorithms={"hyperband": (), "bohb": (), "pbt": (), "asha": ()},
    exchange_epochs=5,
    sizes={
        "full": Size(
            40_000, 10_000, 10_000, trials=100, repeats=5, lean_budget=None, options=PRETRAINED
        ),
        "reduced": Size(400, 400, 3000, trials=10, repeats=2, lean_budget=2, options=PRETRAINED),
        "tiny": Size(16, 8, 8, trials=2, repeats=1, lean_budget=1),
    },
    read=read,
    encode=encode,
)

if __name__ == "__main__":
    main(CIFAR10)

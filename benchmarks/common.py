"""What every benchmark needs: the real data, isolation from the network, and a verdict."""

import os
import sys
from pathlib import Path


def data_folder() -> Path:
    """The folder of real data sets: LEANWATT_TEST_DATA, or shared/data beside the checkout."""
    beside = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("LEANWATT_TEST_DATA", beside))
    if not folder.is_dir():
        sys.exit(f"{folder} is missing. Set LEANWATT_TEST_DATA to the folder of real data sets.")
    return folder


def offline(command: list[str]) -> list[str]:
    """`command`, in a network namespace that has only loopback. Some peers call home by default."""
    raise_loopback = 'ip link set lo up && exec "$@"'
    return ["unshare", "--map-root-user", "--net", "sh", "-c", raise_loopback, "sh", *command]


def verdict(what: str, figure: float, target: float, *, at_most: bool = False) -> bool:
    """Prints a measured figure beside its target, and says whether it met it."""
    met = figure <= target if at_most else figure >= target
    bound = "at most" if at_most else "at least"
    print(f"{what}: {figure:.3g} ({bound} {target:g}: {'met' if met else 'MISSED'})", flush=True)
    return met

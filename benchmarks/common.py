"""What every benchmark needs: the real data, no network, its children's time, and a verdict."""

import contextlib
import ctypes
import os
import resource
import sys
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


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


def adopt_orphans() -> None:
    """From now on, `reap` also sees processes that outlive their parent, as the ledger's does."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def reap() -> float:
    """Waits for every descendant, and gives the CPU time of all that have ended so far."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def verdict(what: str, figure: float, target: float, *, at_most: bool = False) -> bool:
    """Prints a measured figure beside its target, and says whether it met it."""
    met = figure <= target if at_most else figure >= target
    bound = "at most" if at_most else "at least"
    print(f"{what}: {figure:.3g} ({bound} {target:g}: {'met' if met else 'MISSED'})", flush=True)
    return met

"""A tuning problem of any number of parameters between 0 and 1, which costs nothing to run."""

from collections.abc import Iterable

EPOCHS = 9
# The same score, for a command.
AWK = (
    "BEGIN { for (i = 1; i < ARGC; i++) loss += (ARGV[i] - 0.3) ^ 2 / i;"
    f' for (e = 1; e <= {EPOCHS}; e++) print "leanwatt: score=" e / (e + 1) / (1 + loss) }}'
)


def names(parameters: int) -> list[str]:
    return [f"p{i}" for i in range(parameters)]


def score(values: Iterable[float], epoch: int) -> float:
    loss = sum((value - 0.3) ** 2 / i for i, value in enumerate(values, 1))
    return epoch / (epoch + 1) / (1 + loss)

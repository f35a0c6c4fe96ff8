"""Reads scikit-learn's `param_distributions` as a search space."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from leanwatt._core import Choice, Domain, Float, Int

_MOST_CHOICES = 1000
_TAIL = 1e-3
_GROUP = "group of parameters"


class Distributions:
    """A dict, or a list of dicts, of lists, SciPy distributions and leanwatt's own ranges."""

    def __init__(self, distributions: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> None:
        groups = [distributions] if isinstance(distributions, Mapping) else list(distributions)
        several = len(groups) > 1
        self.space: dict[str, Any] = {_GROUP: Choice(range(len(groups)))} if several else {}
        self._readers: list[dict[str, tuple[str, Callable[[Any], Any]]]] = []
        for number, group in enumerate(groups):
            self._readers.append({})
            for name, values in group.items():
                # The tuner takes a parameter named epochs for its own epochs, which are folds here.
                key = f"{name}[{number}]" if several or name == "epochs" else name
                when = {_GROUP: [number]} if several else None
                self.space[key], read = _domain(name, values, when)
                self._readers[number][name] = key, read

    def params(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """A trial's values, as `set_params` takes them."""
        readers = self._readers[values.get(_GROUP, 0)]
        return {name: read(values[key]) for name, (key, read) in readers.items()}


def _same(value: Any) -> Any:
    return value


def _domain(name: str, values: Any, when: Any) -> tuple[Domain, Callable[[Any], Any]]:
    if isinstance(values, Domain):
        return values, _same
    if hasattr(values, "ppf"):
        low, high = values.support()
        kind = getattr(values, "dist", values).name
        if kind == "randint":
            return Int(low, high, when=when), _same
        if kind == "uniform" or (kind in ("loguniform", "reciprocal") and low > 0):
            return Float(low, high, log=kind != "uniform", when=when), _same
        cast = int if hasattr(values, "pmf") else float
        return Float(_TAIL, 1 - _TAIL, when=when), lambda share: cast(values.ppf(share))
    items = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(items, Sequence) or isinstance(items, str):
        raise ValueError(
            f"{name}: {values!r} cannot be searched. Give a list, a SciPy distribution, lw.Float "
            "or lw.Int."
        )
    if len(items) > _MOST_CHOICES:
        return Int(0, len(items) - 1, when=when), items.__getitem__
    return Choice(items, when=when), _same

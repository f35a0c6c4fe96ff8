"""A scikit-learn-style model, as the engine of active learning calls it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any


class Estimator:
    """Gives `model` the pool's rows and the user's own labels. Both lists may grow."""

    def __init__(self, model: Any, rows: list[Any], classes: list[Hashable]) -> None:
        scores = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
        if not (scores and hasattr(model, "fit")):
            raise TypeError(
                f"the model, a {type(model).__name__}, needs fit(), and predict_proba() or "
                "decision_function(), as a scikit-learn classifier has."
            )
        self._model = model
        self._rows = rows
        self._classes = classes
        self._taught: list[Hashable] = []

    def learn(self, examples: Sequence[tuple[int, int]]) -> None:
        self._taught = [self._classes[label] for _, label in examples]
        self._model.fit(_batch([self._rows[item] for item, _ in examples]), self._taught)

    def ask(self, items: Sequence[int]) -> list[float]:
        return self.probabilities([self._rows[item] for item in items])

    def probabilities(self, rows: list[Any]) -> list[float]:
        """Row after row, with a column for each class, also those that the model has not seen."""
        import numpy

        if hasattr(self._model, "predict_proba"):
            own = numpy.asarray(self._model.predict_proba(_batch(rows)))
        else:
            own = numpy.asarray(self._model.decision_function(_batch(rows)))
            if own.ndim == 1:
                own = numpy.column_stack([numpy.zeros_like(own), own])
            own = numpy.exp(own - own.max(axis=1, keepdims=True))
            own /= own.sum(axis=1, keepdims=True)
        names = getattr(self._model, "classes_", None)
        every = numpy.zeros((len(rows), len(self._classes)))
        seen = numpy.unique(numpy.array(self._taught)) if names is None else names
        every[:, [self._classes.index(name) for name in seen]] = own
        chances: list[float] = every.ravel().tolist()
        return chances


def _batch(rows: list[Any]) -> Any:
    """Texts stay a list, and embeddings become a matrix."""
    import numpy

    return rows if isinstance(rows[0], str) else numpy.stack(rows)

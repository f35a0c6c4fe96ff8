"""Choosing which texts to label."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Self, Unpack

from leanwatt import _core
from leanwatt._checks import at_least, check_embeddings, check_labels, check_texts
from leanwatt._estimator import Estimator
from leanwatt.metering import MeterOptions


class Labelling(NamedTuple):
    """What `ActiveLearner.run` came to. `ended` is labels, budget, settled or pool."""

    ended: str
    labels: int
    energy_wh: float
    co2e_g: float
    seconds: float
    cpu_seconds: float
    source: str


class ActiveLearner:
    """Chooses the texts that are worth a label, and learns from the labels.

    An id is a text's position in the pool, from 0. Copies of a text share one label.

    Args:
        texts: The pool. Blank texts, None and NaN are never asked for.
        classes: Those that are expected, so that missing ones are looked for. `teach` may add more.
        model: A scikit-learn-style classifier, which is fitted in place on lists of texts, or on
            `embeddings` if given. By default, a linear model on n-grams and any embeddings.
        embeddings: An array with a row for each text.
        strategy: diverse, breaking-ties, entropy, least-confidence or random.
        pool_size: The most texts that the model scores for one query; up to 10,000 by default.
        seed: The same seed and labels give the same queries.
    """

    def __init__(
        self,
        texts: Iterable[str | None],
        classes: Iterable[Hashable] = (),
        *,
        model: Any = None,
        embeddings: Any = None,
        strategy: str = "diverse",
        pool_size: int | None = None,
        seed: int = 0,
    ) -> None:
        import threading

        self.texts = check_texts(texts)
        """The pool, by id."""
        self.model = model
        vectors = check_embeddings(embeddings, len(self.texts))
        self._width = 0 if vectors is None else vectors.shape[1]
        self._rows: list[Any] = list(self.texts if vectors is None else vectors)
        self._classes: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}
        self._lock = threading.RLock()
        self._own = None if model is None else Estimator(model, self._rows, self._classes)
        self._engine = _core.Engine(
            self.texts,
            strategy,
            at_least(1, "pool_size", pool_size),
            at_least(0, "seed", seed),
            (self._own.learn, self._own.ask) if self._own else None,
        )
        if vectors is not None:
            self._engine.embed(0, vectors)
        self._add_classes(check_labels(classes, "classes"))

    @property
    def classes(self) -> list[Any]:
        """In the order of the columns of `predict_proba`."""
        return list(self._classes)

    @property
    def labels(self) -> dict[int, Any]:
        """The label of each id that has one. Teach these to a new learner to go on."""
        with self._lock:
            return {item: self._classes[label] for item, label in self._engine.examples()}

    def query(self, count: int = 1) -> list[int]:
        """The ids to label next, none of them given before. Fewer only if no more are left."""
        with self._lock:
            return self._engine.query(at_least(0, "count", count))

    def sift(
        self, texts: Iterable[str | None], share: float = 0.1, *, embeddings: Any = None
    ) -> list[int]:
        """For a stream: adds `texts` to the pool, and gives the ids of those worth a label.

        Over time, about `share` of the texts are.
        """
        if not 0 < share <= 1:
            raise ValueError(f"share is {share}, but must be above 0 and at most 1, such as 0.1.")
        new = check_texts(texts)
        with self._lock:
            first = len(self.texts)
            vectors = check_embeddings(embeddings, len(new), self._width if first else None)
            self._engine.add(new)
            self.texts += new
            self._rows.extend(new if vectors is None else vectors)
            if vectors is not None:
                self._width = vectors.shape[1]
                self._engine.embed(first, vectors)
            return self._engine.sift(range(first, len(self.texts)), share)

    def teach(self, ids: Iterable[int], labels: Iterable[Hashable]) -> Self:
        """Sets or corrects labels, of any texts. The model is refitted when it is next needed."""
        with self._lock:
            items, names = self._items(ids), check_labels(labels, "labels")
            if len(items) != len(names):
                raise ValueError(f"there are {len(items)} ids and {len(names)} labels.")
            self._add_classes(names)
            for item, name in zip(items, names, strict=True):
                self._engine.teach(item, self._numbers[name])
        return self

    def skip(self, ids: Iterable[int]) -> Self:
        """These texts have no label, and are not asked for."""
        with self._lock:
            for item in self._items(ids):
                self._engine.skip(item)
        return self

    def forget(self, ids: Iterable[int]) -> Self:
        """These texts have no label, and may be asked for again."""
        with self._lock:
            for item in self._items(ids):
                self._engine.forget(item)
        return self

    def run(
        self,
        oracle: Callable[[list[int]], Iterable[Hashable]],
        *,
        labels: int | None = None,
        budget: str | None = None,
        until_settled: bool = False,
        step: int | None = None,
        name: str = "active learning",
        **options: Unpack[MeterOptions],
    ) -> Labelling:
        """Queries and teaches in rounds until a limit is reached, as one run of the ledger.

        Args:
            oracle: Gives the label of each id, or None to skip it.
            labels: Stop at this many in all.
            budget: Stop within, say, "1Wh", "5gCO2e" or "10min". The oracle's work counts.
            until_settled: Stop once more labels no longer change the predictions.
            step: Labels a round. By default a tenth of those so far, and at least 10.
            name: The run's name in the ledger.
        """
        import json

        def consult(ids: Sequence[int]) -> None:
            try:
                answers = list(oracle(list(ids)))
                if len(answers) != len(ids):
                    raise ValueError(f"the oracle gave {len(answers)} labels for {len(ids)} ids.")
                given = {i: name for i, name in zip(ids, answers, strict=True) if name is not None}
                self.teach(given, given.values())
            except BaseException:
                self.forget(ids)
                raise

        limits = at_least(1, "labels", labels), at_least(1, "step", step)
        with self._lock:
            text = self._engine.run(consult, *limits, budget, until_settled, name, dict(options))
            fields = json.loads(text) | {"labels": len(self.labels)}
        return Labelling(*(fields[key] for key in Labelling._fields))

    def fit(self) -> Self:
        """Brings the model up to date. It needs labels of two classes."""
        with self._lock:
            self._engine.fit()
        return self

    def predict_proba(
        self, texts: Iterable[str | None], *, embeddings: Any = None
    ) -> list[list[float]]:
        """For each text, the probability of each of `classes`."""
        return self._predict(texts, embeddings, lambda row: row)

    def predict(self, texts: Iterable[str | None], *, embeddings: Any = None) -> list[Any]:
        """The likeliest class of each text."""
        return self._predict(texts, embeddings, lambda row: self._classes[row.index(max(row))])

    def _predict[T](
        self, texts: Iterable[str | None], embeddings: Any, keep: Callable[[list[float]], T]
    ) -> list[T]:
        """What `keep` makes of each text's probabilities, of which only some are held at a time."""
        new, at_once = check_texts(texts), 4096
        kept: list[T] = []
        with self._lock:
            every = check_embeddings(embeddings, len(new), self._width)
            self.fit()
            width = len(self._classes)
            for first in range(0, len(new), at_once):
                some = new[first : first + at_once]
                vectors = None if every is None else every[first : first + at_once]
                if self._own:
                    flat = self._own.probabilities(some if vectors is None else list(vectors))
                else:
                    flat = self._engine.predict(some, vectors)
                kept += (keep(flat[start : start + width]) for start in range(0, len(flat), width))
        return kept

    def _items(self, ids: Iterable[int]) -> list[int]:
        items = [operator.index(item) for item in ids]
        for item in items:
            if not 0 <= item < len(self.texts):
                raise ValueError(f"{item} is no id: the pool has {len(self.texts)} texts, from 0.")
        return items

    def _add_classes(self, names: list[Hashable]) -> None:
        new = [name for name in dict.fromkeys(names) if name not in self._numbers]
        self._engine.set_classes(len(self._classes) + len(new))
        for name in new:
            self._numbers[name] = len(self._classes)
            self._classes.append(name)

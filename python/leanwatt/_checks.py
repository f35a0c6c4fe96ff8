"""What users pass to an ActiveLearner, in the shapes that the engine takes."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable
from typing import Any


def at_least[T: (int, int | None)](least: int, name: str, value: T) -> T:
    if value is not None and operator.index(value) < least:
        raise ValueError(f"{name} is {value}, but must be {least} or more.")
    return value


def _listed(values: Iterable[Any], name: str) -> list[Any]:
    """A lone string would give its letters, and a table its column names."""
    if isinstance(values, str | bytes) or getattr(values, "ndim", 1) != 1:
        raise TypeError(f"{name} must be a list or one column, not a {type(values).__name__}.")
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _is_missing(value: object) -> bool:
    """None, NaN and pandas.NA."""
    return value is None or type(value).__name__ == "NAType" or value != value


def check_texts(texts: Iterable[str | None]) -> list[str]:
    listed = _listed(texts, "texts")
    for place, text in enumerate(listed):
        if isinstance(text, str):
            continue
        if not _is_missing(text):
            raise TypeError(f"text {place} is of type {type(text).__name__}, but must be a str.")
        listed[place] = ""
    return listed


def check_labels(labels: Iterable[Hashable], name: str) -> list[Hashable]:
    listed = _listed(labels, name)
    if any(_is_missing(label) for label in set(listed)):
        raise ValueError(f"{name} holds None or NaN. For a text without a label, use skip().")
    return listed


def check_embeddings(embeddings: Any, texts: int, width: int | None = None) -> Any:
    """As float32. `width` is the pool's: 0 if it has no embeddings, and None if it is empty."""
    if embeddings is None:
        if width:
            raise ValueError("the pool has embeddings, so give embeddings= for these texts too.")
        return None
    import numpy

    vectors = numpy.ascontiguousarray(embeddings, dtype=numpy.float32)
    if width == 0:
        raise ValueError("the pool has no embeddings, so leave embeddings= out.")
    if vectors.ndim != 2 or vectors.shape != (texts, width or vectors.shape[1]):
        raise ValueError(
            f"embeddings has the shape {vectors.shape}, but needs a row for each of {texts} texts"
            + (f", of {width} numbers." if width else ".")
        )
    return vectors

"""Runs a function within a context manager. It is apart because `inspect` is slow to import."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, aclosing
from typing import Any


def run_within(
    context: Callable[[], AbstractContextManager[Any]], function: Callable[..., Any]
) -> Callable[..., Any]:
    """A function of the same kind, whose context lasts until its work is done: for a coroutine or
    a generator, that is long after the call returns."""

    def plain(*args: Any, **kwargs: Any) -> Any:
        with context():
            return function(*args, **kwargs)

    def generator(*args: Any, **kwargs: Any) -> Any:
        with context():
            return (yield from function(*args, **kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        with context():
            return await function(*args, **kwargs)

    async def async_generator(*args: Any, **kwargs: Any) -> Any:
        with context():
            async with aclosing(function(*args, **kwargs)) as items:
                async for item in items:
                    yield item

    if inspect.isgeneratorfunction(function):
        return generator
    if inspect.iscoroutinefunction(function):
        return coroutine
    return async_generator if inspect.isasyncgenfunction(function) else plain

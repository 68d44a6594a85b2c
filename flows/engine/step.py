"""A rule with its arguments, as the engine runs and caches it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

PAGE = "read"
"""The name under which the first step finds the page."""


class Narrowing(NamedTuple):
    """Cuts a rule's first part down to what bears on a page, as `keep(read(*inputs), part)`. The
    rule's result must be the same for it, so this only narrows the page's cache key."""

    read: Callable[..., object]
    keep: Callable[..., object]


class Step(NamedTuple):
    """`rule(*inputs, *parts)`, where `inputs` name earlier steps and stand for their results."""

    rule: Callable[..., Any]
    inputs: Sequence[str]
    parts: tuple[object, ...]
    narrowing: Narrowing | None = None

    def narrowed(self, read: Callable[..., object], keep: Callable[..., object]) -> "Step":
        return self._replace(narrowing=Narrowing(read, keep))


def step(rule: Callable[..., Any], inputs: Sequence[str], *parts: object) -> Step:
    return Step(rule, inputs, parts)

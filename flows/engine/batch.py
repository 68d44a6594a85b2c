"""What a worker does: apply one rule to one batch of pages. Never imports Prefect."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from ...config.errors import PageError, UnrenderError
from .codec import decode, encode
from .keys import code_digest
from .results import Result, Stream
from .store import DamageError, Index, Ref, Refusal, StepStore

# What earlier steps made of one page, or of one group of pages.
Inputs = list[Ref | Stream[Any]]
# The pages or groups of a batch: each one's key in the store, and its inputs.
Batch = list[tuple[bytes, Inputs]]


def pages_in(batch: Iterable[tuple[bytes, Inputs]]) -> int:
    return sum(len(first) if isinstance(first, Stream) else 1 for _, (first, *_) in batch)


class Call(Struct):
    """A rule with all its arguments but the pages."""

    rule: Callable[..., object]
    code: bytes
    kinds: list[Any]
    """The types of each page's inputs."""
    parts: list[object]
    store: StepStore

    def run(self, batch: Batch) -> Index:
        if code_digest(self.rule) != self.code:
            raise UnrenderError(
                f"a worker has other code for {self.rule.__name__}: it was edited during the run, "
                "or the worker has another version of unrender, Python or a library"
            )
        parts = [part.load() if isinstance(part, Result) else part for part in self.parts]
        return self.store.add((key, self._apply(refs, parts)) for key, refs in batch)

    def _apply(self, inputs: Inputs, parts: list[object]) -> bytes | Refusal:
        try:
            return encode(self.rule(*map(_value, inputs, self.kinds), *parts))
        except DamageError:
            raise
        except Exception as error:
            return Refusal(cause(error, self.rule), not _is_passing(error))


def _value(given: Ref | Stream[Any], kind: Any) -> object:
    return given if isinstance(given, Stream) else decode(given.read(), kind)


def _is_passing(error: BaseException | None) -> bool:
    """Whether the machine may be to blame: for want of memory, or by a timeout under load."""
    return bool(
        error and (isinstance(error, MemoryError | OSError) or _is_passing(error.__context__))
    )


def cause(error: Exception, rule: Callable[..., object]) -> str:
    """Why a page is refused. A fault in a rule costs the page that met it, not the run."""
    if isinstance(error, PageError):
        return str(error)
    return f"{rule.__name__} failed on it with {type(error).__name__}: {error}"

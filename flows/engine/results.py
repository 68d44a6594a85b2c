"""What steps hand to each other: references into the cache, never the trees themselves."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from .codec import decode, digest, fingerprint
from .store import Ref

T = TypeVar("T")
L = TypeVar("L")

GROUP = 32  # pages


class Corpus(Struct):
    """The pages of a run. A page's id is the digest of its content."""

    ids: dict[str, bytes] = {}
    """By page name, in the order of the names."""
    repeats: set[bytes] = set()
    """Pages with the bytes of another page, saved under a different URL or with other sheets."""


class Result(Struct, Generic[T]):
    """The one value that a step made."""

    ref: Ref
    kind: Any
    task: object = None
    """The state of the Prefect task that made it, which draws the edges of the run's graph."""

    def load(self) -> T:
        value: T = decode(self.ref.read(), self.kind)
        return value

    def digest(self) -> bytes:
        return self.ref.digest


class Stream(Struct, Generic[T]):
    """The results of many pages, as input to a step over the corpus. Each pass reads them anew."""

    refs: list[Ref]
    names: list[Any] | None
    """What each result is paired with, if anything."""
    kind: Any
    task: object

    def __iter__(self) -> Iterator[T]:
        values: Iterator[Any] = (decode(ref.read(), self.kind) for ref in self.refs)
        items: Iterator[Any] = zip(self.names, values, strict=True) if self.names else values
        return items

    def __len__(self) -> int:
        return len(self.refs)

    def digest(self) -> bytes:
        return digest(fingerprint(self.names), *(ref.digest for ref in self.refs))


class Pages(Struct, Generic[T]):
    """One result for each page that has not been refused."""

    corpus: Corpus
    refs: dict[bytes, Ref]
    kind: Any
    task: object = None

    def by_name(self) -> dict[str, Ref]:
        return {name: self.refs[id] for name, id in self.corpus.ids.items() if id in self.refs}

    def distinct(self, most: int | None = None) -> Stream[T]:
        """The results, counting duplicate pages once, in an order that no file name affects."""
        refs = [ref for id, ref in self.refs.items() if id not in self.corpus.repeats]
        return Stream(sorted(refs, key=lambda ref: ref.digest)[:most], None, self.kind, self.task)

    def only(self, ids: Iterable[bytes]) -> "Pages[T]":
        return replace(self, refs={id: self.refs[id] for id in ids if id in self.refs})

    def items(self) -> Iterator[tuple[bytes, T]]:
        """Each page's id with its result, for work in this process."""
        return ((id, decode(ref.read(), self.kind)) for id, ref in self.refs.items())

    def sample(self, most: int) -> "Pages[T]":
        """Distinct pages, chosen by their content alone, so that an added page seldom is one."""
        return self.only(sorted(self.refs.keys() - self.corpus.repeats)[:most])

    def ordered(self, ids: Iterable[bytes]) -> Stream[T]:
        return Stream([self.refs[id] for id in ids], None, self.kind, self.task)

    def loaded(self) -> dict[bytes, T]:
        """By page id. It is for small results that many pages share, and reads each one once."""
        refs = {ref.digest: ref for ref in self.refs.values()}
        values = {key: decode(ref.read(), self.kind) for key, ref in refs.items()}
        return {id: values[ref.digest] for id, ref in self.refs.items()}

    def named(self) -> Stream[tuple[str, T]]:
        """`(name, result)` for every page, duplicates included, in the order of the names."""
        refs = self.by_name()
        return Stream(list(refs.values()), list(refs), self.kind, self.task)

    def groups(self, label: Callable[[str], L]) -> list[Stream[tuple[L, T]]]:
        """`(label(name), result)` for every page, by name, in runs of about GROUP.

        A name alone decides whether a run begins with it, so a new page changes only one.
        """
        groups: list[Stream[tuple[L, T]]] = []
        for name, ref in self.by_name().items():
            if not groups or crc32(name.encode()) % GROUP == 0 or len(groups[-1]) == 8 * GROUP:
                groups.append(Stream([], labels := list[L](), self.kind, self.task))
            groups[-1].refs.append(ref)
            labels.append(label(name))
        return groups


class Files(Struct):
    """The files that a step wrote, by their paths within its folder."""

    refs: dict[str, Ref]
    task: object = None

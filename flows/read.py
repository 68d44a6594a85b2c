"""The first step of every flow: from the user's files to pages in the cache.

Each run reads every file again and knows it by its content, never by its path or time. The later
steps read the cached copy, so they need no access to the sources and miss no edit made meanwhile.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from ..config.errors import PageError, UsageError
from ..tasks.read.gaps import gaps
from ..tasks.read.page import Page
from ..tasks.read.sources import Skipped, Source, find_pages
from .engine.codec import digest, encode
from .engine.record import Failure, Gap, Skip
from .engine.results import Corpus, Pages
from .engine.run import Run, apply_each
from .engine.step import PAGE, Step
from .engine.tracker import on_progress
from .engine.workers import BATCH

T = TypeVar("T")

# A page's name, what messages call it, and a function that loads it or raises PageError.
Loadable = tuple[str, str, Callable[[], T]]


def read_pages(run: Run, sources: Sequence[str | Path], out: Path | None = None) -> Pages[Page]:
    ours = [run.cache, *([out, out / "report.html"] if out else [])]  # `out` may be a source too

    def found() -> Iterator[Loadable[Page]]:
        for source in find_pages(sources, exclude=ours):
            if isinstance(source, Skipped):
                run.record.skipped.append(Skip(source.origin, source.reason))
            else:
                yield source.name, source.origin, source.load

    pages = read(run, found(), Page)
    if not run.record.pages:
        raise UsageError(f"no HTML pages in {', '.join(map(str, sources))}")
    return pages


def convert_pages(
    run: Run, steps: Mapping[str, Step], sources: Sequence[str | Path], out: Path | None = None
) -> dict[str, Pages[Any]]:
    """Take the pages through the steps, and name those that lack text in the run's record."""
    stages = apply_each(run, steps, read_pages(run, sources, out))
    causes = run.each(gaps, stages[PAGE], stages["parse"]).loaded()
    run.record.incomplete = [
        Gap(run.origins[name][0], "; ".join(causes[id]))
        for name, id in stages[PAGE].corpus.ids.items()
        if causes.get(id)
    ]
    return stages


def page_names(sources: Sequence[str | Path | Source], out: Path) -> Iterator[str]:
    """A missing source is refused at once. The search waits until the names are asked for."""
    paths = (source for source in sources if not isinstance(source, Source))
    next(find_pages(path for path in paths if not Path(path).exists()), None)
    found = find_pages(sources, exclude=[out])
    return (source.name for source in found if not isinstance(source, Skipped))


def read(run: Run, found: Iterable[Loadable[T]], kind: type[T]) -> Pages[T]:
    """Bring any documents into a run, such as the bytes of XML files."""
    started, store = time.perf_counter(), run.store("read", encode, [])
    index = run.index(store)
    first: dict[bytes, bytes] = {}  # the lowest id that each page's bytes come under
    new: set[bytes] = set()

    def unseen() -> Iterator[tuple[bytes, bytes]]:
        for name, origin, document in _load(run, found):
            id = digest(data := encode(document))
            run.origins[name] = origin, id
            content = _content(document) if isinstance(document, Page) else id
            first[content] = min(id, first.get(content, id))
            if id not in index and id not in new:
                new.add(id)
                yield id, data

    def work() -> bool:
        stream = unseen()
        for head in stream:
            index.update(store.add(chain([head], islice(stream, BATCH))))
        return bool(new)

    task = run.tracker.task("read", work)
    ids = {name: run.origins[name][1] for name in sorted(run.origins)}
    computed = sum(id in new for id in ids.values())
    run.record.duplicates = len(ids) - len(first)
    refs = run.sort_out({id: index[id] for id in ids.values()})
    run.tally("read", computed, len(ids) - computed, started)
    return Pages(Corpus(ids, refs.keys() - first.values()), refs, kind, task)


def _content(page: Page) -> bytes:
    """What duplicates share. Sites use one frameset around many documents."""
    return digest(page.data, *map(_content, page.frames.values()))


def _load(run: Run, found: Iterable[Loadable[T]]) -> Iterator[tuple[str, str, T]]:
    for name, origin, load in found:
        run.record.pages += 1
        on_progress.get()("read", run.record.pages, None)
        try:
            yield name, origin, load()
        except PageError as error:
            run.record.failed.append(Failure(origin, str(error)))

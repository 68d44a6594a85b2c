"""Declaring cached steps. A flow is a function that takes a `Run` and calls these in order:

    dom = run.each(parse, pages, "lexbor")                   # a rule, on each page
    paths = run.once(label_paths, documents.distinct())      # one value from the whole corpus
    schema = run.once(majority, paths, thresholds)           # one value from other values
    conformed = run.each(conform, documents, schema)         # an earlier value as a part
    run.write("schema.dtd", run.once(to_dtd, schema))        # a file, from str or bytes
    run.write_each("conformed/{}.xml", run.each(to_xml, conformed, name="conformed-xml"))
    slices = run.each_group(table_slice, conformed.groups(str))          # mergeable parts
    run.write_all("tables", run.files(write_tables, slices))             # many or large files

A step is a module-level function in tasks/, whose return annotation says how to read its result
back: anything that msgspec can decode, with pandas frames and pydantic models anywhere within.
Its key is its code (see keys.py) and the content of its arguments, so hand it only what it
reads. Arguments that come from other steps arrive as plain values, and streams as iterables.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from msgspec.structs import replace

from ...config.errors import UnrenderError
from .batch import Call, Inputs, pages_in
from .codec import digest, encode, fingerprint, result_type
from .keys import code_digest
from .record import Failure, Record, Tally
from .results import Corpus, Files, Pages, Result, Stream
from .step import PAGE, Step
from .store import Index, Ref, Refusal, StepStore, mark_used
from .tracker import Tracker, on_progress
from .workers import Workers

T = TypeVar("T")

_WHOLE = b""  # the key of a step's one result


class Run:
    def __init__(self, cache: Path, workers: Workers, tracker: Tracker) -> None:
        self.cache, self.workers, self.tracker = cache, workers, tracker
        self.record = Record()
        self.refused: dict[bytes, str] = {}
        self.origins: dict[str, tuple[str, bytes]] = {}
        """By page name: what messages call the page, and its id."""
        self.outputs: dict[str, Ref | bytes] = {}
        self.spared: list[Path] = []
        self.writers: list[object] = []

    def each(
        self, rule: Callable[..., T], pages: Pages[Any], *parts: object, name: str = ""
    ) -> Pages[T]:
        """`rule(page's value, *parts)`, for only those pages whose value it has not met before.

        Leading parts that are `Pages` too give each page further values of its own.
        """
        started, name = time.perf_counter(), name or _name(rule)
        inputs = [pages, *(part for part in parts if isinstance(part, Pages))]
        shared = list(parts[len(inputs) - 1 :])
        ids = [id for id in pages.refs if all(id in other.refs for other in inputs[1:])]
        keys = {id: b"".join([given.refs[id].digest for given in inputs]) for id in ids}
        call = self._call(name, rule, [given.kind for given in inputs], shared)
        index = self.index(call.store)
        missing: dict[bytes, Inputs] = {
            key: [given.refs[id] for given in inputs]
            for id, key in keys.items()
            if key not in index
        }
        task = self._compute(name, call, keys.values(), missing, index, [pages, *parts])
        refs = self.sort_out({id: index[key] for id, key in keys.items()})
        asked = [keys[id] in missing for id in pages.corpus.ids.values() if id in keys]
        self.tally(name, sum(asked), len(asked) - sum(asked), started)
        return Pages(pages.corpus, refs, result_type(rule), task)

    def given(self, corpus: Corpus, values: Mapping[bytes, T], kind: type[T]) -> Pages[T]:
        """Values that no step made, by the ids of their pages, as input to steps."""
        encoded = {id: encode(value) for id, value in values.items()}
        index = self.index(store := self.store("given", encode, []))
        if new := {key: data for data in encoded.values() if (key := digest(data)) not in index}:
            index.update(store.add(new.items()))
        refs = self.sort_out({id: index[digest(data)] for id, data in encoded.items()})
        return Pages(corpus, refs, kind)

    def each_group(
        self, step: Callable[..., T], groups: Sequence[Stream[Any]], *parts: object
    ) -> Stream[T]:
        """`step(group, *parts)` for the groups that it has not met: results for `once` to merge."""
        started, name = time.perf_counter(), _name(step)
        call = self._call(name, step, [None], parts)
        index, keys = self.index(call.store), [group.digest() for group in groups]
        missing: dict[bytes, Inputs] = {
            key: [replace(group, task=None)]
            for key, group in zip(keys, groups, strict=True)
            if key not in index
        }
        task = self._compute(name, call, keys, missing, index, [*groups[:1], *parts])
        refs = []
        for key in keys:
            if isinstance(result := index[key], Refusal):
                raise UnrenderError(result.cause)
            refs.append(result)
        mark_used(refs)
        computed = pages_in(missing.items())
        self.tally(name, computed, sum(map(len, groups)) - computed, started)
        return Stream(refs, None, result_type(step), task)

    def once(self, step: Callable[..., T], *arguments: object, name: str = "") -> Result[T]:
        """`step(*arguments)`, in this process."""

        def results(store: StepStore) -> Iterator[tuple[bytes, bytes]]:
            yield _WHOLE, encode(step(*map(_value, arguments)))

        refs, task = self._whole(name or _name(step), step, arguments, results)
        return Result(refs[_WHOLE], result_type(step), task)

    def files(self, step: Callable[..., object], *arguments: object, name: str = "") -> Files:
        """The files that `step(folder, *arguments)` writes into an empty folder."""

        def results(store: StepStore) -> Iterator[tuple[bytes, bytes | Path]]:
            with TemporaryDirectory(".draft", dir=store.folder) as scratch:
                step(Path(scratch), *map(_value, arguments))
                for file in sorted(filter(Path.is_file, Path(scratch).rglob("*"))):
                    yield file.relative_to(scratch).as_posix().encode(), file
            yield _WHOLE, b""

        refs, task = self._whole(name or _name(step), step, arguments, results)
        return Files({path.decode(): ref for path, ref in refs.items() if path}, task)

    def write(self, path: str, content: Result[str] | Result[bytes] | str | bytes) -> None:
        """Put a file in the output folder. Nothing is written until every step is done."""
        self.outputs[path] = content.ref if isinstance(content, Result) else encode(content)
        self.writers += _tasks([content])

    def write_each(self, pattern: str, pages: Pages[str] | Pages[bytes]) -> None:
        """A file for each page, whose name stands for `{}` in the pattern."""
        self.outputs |= {pattern.format(name): ref for name, ref in pages.by_name().items()}
        self.writers.append(pages.task)

    def write_all(self, folder: str, files: Files) -> None:
        self.outputs |= {Path(folder, path).as_posix(): ref for path, ref in files.refs.items()}
        self.writers.append(files.task)

    def spare(self, file: Path) -> None:
        """Keep an input as it is, should it stand where one of our files would."""
        self.spared.append(file)

    def say(self, line: str) -> None:
        """Add a line to the summary."""
        self.record.summary.append(line)

    def show(self, key: str, markdown: str) -> None:
        """Attach Markdown to the run in Prefect's UI. Keys are of `[a-z0-9-]`."""
        self.tracker.show(key, markdown)

    def store(self, name: str, code: Callable[..., object], parts: Iterable[object]) -> StepStore:
        key = digest(code_digest(code), *map(_digest, parts))
        return StepStore(self.cache / "steps" / f"{name}-{key.hex()}")

    def index(self, store: StepStore) -> Index:
        return store.index() if self.tracker.reuse else {}

    def all_refused(self) -> bool:
        return replace(self.record, failed=self.failures()).all_refused

    def failures(self) -> list[Failure]:
        """The pages that have been refused so far."""
        refused = (
            Failure(origin, self.refused[id])
            for origin, id in self.origins.values()
            if id in self.refused
        )
        return sorted([*self.record.failed, *refused], key=lambda failure: failure.page)

    def tally(self, name: str, computed: int, cached: int, started: float) -> None:
        tally = self.record.steps.setdefault(name, Tally())
        tally.computed += computed
        tally.cached += cached
        tally.seconds = round(tally.seconds + time.perf_counter() - started, 3)

    def _call(
        self, name: str, rule: Callable[..., object], kinds: list[Any], parts: Sequence[object]
    ) -> Call:
        sent = [replace(part, task=None) if isinstance(part, Result) else part for part in parts]
        return Call(rule, code_digest(rule), kinds, sent, self.store(name, rule, parts))

    def _compute(
        self,
        name: str,
        call: Call,
        keys: Iterable[bytes],
        missing: dict[bytes, Inputs],
        index: Index,
        arguments: Iterable[object],
    ) -> object:
        """Add the missing results to the index, as one task."""

        def work() -> None:
            done = 0
            for results in self.workers.map(call, list(missing.items())):
                index.update(results)
                on_progress.get()(name, done := done + len(results), len(missing))

        key = digest(call.store.folder.name.encode(), *sorted(keys))
        return self.tracker.task(name, work, _tasks(arguments), key, cached=not missing)

    def _whole(
        self,
        name: str,
        step: Callable[..., object],
        arguments: Sequence[object],
        results: Callable[[StepStore], Iterable[tuple[bytes, bytes | Path]]],
    ) -> tuple[dict[bytes, Ref], object]:
        started, store = time.perf_counter(), self.store(name, step, arguments)
        index = self.index(store)
        cached = _WHOLE in index

        def work() -> None:
            on_progress.get()(name, 0, None)
            index.update(store.add(results(store)))

        key = digest(store.folder.name.encode())
        task = self.tracker.task(name, work, _tasks(arguments), key, cached)
        mark_used(index.values())
        pages = len(self.origins) or 1  # Training on labels has no pages.
        self.tally(name, 0 if cached else pages, pages if cached else 0, started)
        return {key: ref for key, ref in index.items() if isinstance(ref, Ref)}, task

    def sort_out(self, results: Index) -> dict[bytes, Ref]:
        """Note the pages that were refused, and return the others."""
        mark_used(results.values())
        for id, result in results.items():
            if isinstance(result, Refusal):
                self.refused.setdefault(id, result.cause)
        return {id: result for id, result in results.items() if isinstance(result, Ref)}


def apply_each(run: Run, steps: Mapping[str, Step], pages: Pages[Any]) -> dict[str, Pages[Any]]:
    """Take the pages through the steps in turn, and return each step's results by its name."""
    stages = {PAGE: pages}
    for name, (rule, names, parts, narrowing) in steps.items():
        inputs = [stages[earlier] for earlier in names]
        if narrowing:
            read = run.each(narrowing.read, *inputs)
            parts = (run.each(narrowing.keep, read, parts[0]), *parts[1:])
        stages[name] = run.each(rule, *inputs, *parts, name=name)
    return stages


def _name(step: Callable[..., object]) -> str:
    return step.__name__.strip("_").replace("_", "-")


def _value(argument: object) -> object:
    return argument.load() if isinstance(argument, Result) else argument


def _digest(argument: object) -> bytes:
    return argument.digest() if isinstance(argument, Result | Stream) else fingerprint(argument)


def _tasks(arguments: Iterable[object]) -> list[object]:
    return [given.task for given in arguments if isinstance(given, Result | Stream | Pages)]

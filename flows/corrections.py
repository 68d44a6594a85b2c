"""The user's corrected XML in a run: each file paired with its page, and placed on its lines."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..config.errors import PageError, UsageError
from ..config.parts import Structure
from ..config.settings import Rules
from ..tasks.corrections.align import Aligned, align
from ..tasks.corrections.pair import pair_by_text
from ..tasks.corrections.rewrite import LEAST_FIT, as_written, remarks, rewrite
from ..tasks.layout.model import Heading, Layout
from ..tasks.schema.foreign import find_xml, read_xml
from ..tasks.tree import Node
from ..tasks.xml import from_xml
from .engine.codec import digest, encode
from .engine.results import Pages
from .engine.run import Run
from .engine.summary import count

FOLDER = "corrections"
"""In the output folder. The review saves there, and builds look there, unless told otherwise."""


class Correction(NamedTuple):
    name: str
    """That of its page, if the file is named after it."""
    file: Path
    tree: Node


class Corrected(NamedTuple):
    aligned: Pages[Aligned]
    """Only the pages that have a correction."""
    files: dict[str, Path]
    """By the name of their page."""
    trees: Pages[Node]
    """The files' content."""


class Applied(NamedTuple):
    documents: Pages[Node]
    """Of all pages."""
    files: dict[str, Path]
    remarks: dict[str, str]
    """On what did not fit. Both are by the names of the corrected pages."""


def read_corrections(paths: Iterable[str | Path]) -> list[Correction]:
    """From XML files and folders of them. One that cannot be read stops the job, by name."""
    found = []
    for name, file, load in (one for path in paths for one in _files(Path(path).expanduser())):
        try:
            found.append(Correction(name, file, from_xml(load())))
        except PageError as error:
            raise UsageError(f"{file}: {error}") from None
    return found


def corrected_pages(
    run: Run, corrections: Sequence[Correction], layouts: Pages[Layout], structure: Structure
) -> Corrected:
    """Pair by name, else by text. The run's summary names the files that match no page."""
    pairs = _pairs(run, corrections, layouts)
    ids = layouts.corpus.ids
    trees = {ids[name]: encode(one.tree) for name, one in pairs.items()}
    shelf = run.shelf("read-corrections", encode, [])
    index = run.index(shelf)
    if new := {key: data for data in trees.values() if (key := digest(data)) not in index}:
        index.update(shelf.add(new.items()))
    refs = run.sort_out({id: index[digest(data)] for id, data in trees.items()})
    written: Pages[Node] = Pages(layouts.corpus, refs, Node)
    aligned = run.each(align, layouts, written, structure)
    files = {name: one.file for name, one in pairs.items()}
    paired = set(files.values())
    for one in corrections:
        if one.file not in paired:
            run.say(f"Unused {one.file}: it matches no page, or its page has another correction")
    return Corrected(aligned, files, written)


def correct(
    run: Run,
    corrections: Sequence[Correction],
    documents: Pages[Node],
    layouts: Pages[Layout],
    headings: Pages[list[Heading]],
    structure: Structure,
    rules: Rules,
) -> Applied:
    """Each corrected page takes the place of what the rules made of it."""
    if not corrections:
        return Applied(documents, {}, {})
    found = corrected_pages(run, corrections, layouts, structure)
    notes = dict.fromkeys(found.files, "")
    if rules == "paper":
        own = run.each(as_written, found.trees)
    else:
        own = run.each(rewrite, found.aligned, layouts, headings, structure)
        for name, aligned in found.aligned.named():
            if name in notes:
                notes[name] = remarks(aligned)
            if aligned.fit < LEAST_FIT:
                own.refs.pop(layouts.corpus.ids[name], None)
    run.say(f"Corrected: {count(len(own.by_name()), 'page')}")
    for name in filter(notes.get, notes):
        run.say(f"  {found.files[name]}: {notes[name]}")
    return Applied(replace(documents, refs=documents.refs | own.refs), found.files, notes)


def _files(path: Path) -> Iterator[tuple[str, Path, Callable[[], bytes]]]:
    if path.is_file():
        yield path.stem, path, lambda: read_xml(path)
    else:
        yield from ((name, path / origin, load) for name, origin, load in find_xml(path, []))


def _pairs(
    run: Run, corrections: Sequence[Correction], layouts: Pages[Layout]
) -> dict[str, Correction]:
    """By the name of the page. `a.xml` and `a.html.xml` both name `a.html`."""
    names = defaultdict(list)
    for name in layouts.by_name():
        names[_plain(name)].append(name)
        names[_plain(run.origins[name][0])].append(name)
    pairs: dict[str, Correction] = {}
    nameless = []
    for one in corrections:
        if found := names.get(_plain(one.name)):
            pairs.setdefault(found[0], one)
        else:
            nameless.append(one)
    if nameless:
        trees = {str(number): one.tree for number, one in enumerate(nameless)}
        for number, name in run.once(pair_by_text, layouts.named(), trees).load().items():
            pairs.setdefault(name, nameless[int(number)])
    return pairs


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

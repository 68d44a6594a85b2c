"""The user's corrected XML in a run: each file paired with its page, and placed on its lines."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from ..config.parts import Structure
from ..config.topic import Topic
from ..tasks.corrections.align import Aligned, Scope, align, align_within
from ..tasks.corrections.mends import Mends
from ..tasks.corrections.merge import merge
from ..tasks.corrections.pair import holds, pair_by_text
from ..tasks.corrections.rewrite import LEAST_FIT, as_written, remarks, rewrite
from ..tasks.layout.model import Layout
from ..tasks.tree import Node
from .correction_files import Correction, Provenance, note, output_folder
from .engine.codec import digest
from .engine.results import Corpus, Pages, Result
from .engine.run import Run
from .engine.summary import count

T = TypeVar("T")


class Corrected(NamedTuple):
    aligned: Pages[Aligned]
    """Only the pages that have a correction which fits."""
    trees: Pages[Node]
    """The files' content."""
    pairs: dict[str, Correction]
    remarks: dict[str, str]
    """On what did not fit. Both are by the names of the pages."""


class Applied(NamedTuple):
    documents: Pages[Node]
    """Of all pages."""
    files: dict[str, Path]
    remarks: dict[str, str]
    """On what did not fit. Both are by the names of the corrected pages."""
    labelled: Sequence[str] = ()
    """The names of the pages that a model has labelled."""


def corrected_pages(
    run: Run, corrections: Sequence[Correction], layouts: Pages[Layout], structure: Structure
) -> Corrected:
    """The run's summary names the files that are not used, and what did not fit."""
    corpus, pairs = layouts.corpus, _pairs(run, corrections, layouts, structure)
    trees = _stored(run, corpus, {name: one.tree for name, one in pairs.items()}, Node)
    pairs = _with_provenance(run, pairs, layouts, trees, structure)
    scopes = _stored(run, corpus, {n: one.provenance.scope for n, one in pairs.items()}, Scope)
    aligned = run.each(align_within, layouts, trees, scopes, structure, name="align")
    found = {name: one for name, one in aligned.named() if name in pairs}
    for name in (name for name, one in found.items() if one.fit < LEAST_FIT):
        del aligned.refs[corpus.ids[name]]
    notes = {name: remarks(one) for name, one in found.items()}
    for name in filter(notes.get, notes):
        run.say(f"{pairs[name].file}, of {run.origins[name][0]}: {notes[name]}")
    return Corrected(aligned, trees, pairs, notes)


def correct(
    run: Run,
    corrections: Sequence[Correction],
    stages: Mapping[str, Pages[Any]],
    topic: Topic,
    out: Path,
) -> Applied:
    """Each corrected page takes the place of what the rules made of it."""
    documents, layouts, structure = stages["consolidate"], stages["style"], topic.structure
    if not corrections:
        return Applied(documents, {}, {})
    found = corrected_pages(run, corrections, layouts, structure)
    if "partition" in stages:
        merged = run.each(merge, found.aligned, stages["group"], layouts, structure, topic.signs)
        own = run.each(rewrite, merged, layouts, stages["headers"], structure)
    else:
        own = run.each(as_written, found.trees)
    run.say(f"Corrected: {count(len(own.by_name()), 'page')}")
    # The next build would infer otherwise. Another output folder's files are left to its builds.
    for one in {one.file: one for one in [*corrections, *found.pairs.values()]}.values():
        if (output_folder(one.file) or out).resolve() == out.resolve():
            _note(run, one.file, one.provenance)
    files = {name: one.file for name, one in found.pairs.items()}
    return Applied(replace(documents, refs=documents.refs | own.refs), files, found.remarks)


def note_mends(run: Run, corrected: Corrected, mends: Mapping[str, Mends]) -> None:
    """Which records of a typed file were mended shows only against the untaught rules."""
    for name, one in corrected.pairs.items():
        if not one.provenance.mends and mends.get(name, Mends()) != Mends():
            _note(run, one.file, replace(one.provenance, mends=mends[name]))


def _stored(run: Run, corpus: Corpus, values: dict[str, T], kind: type[T]) -> Pages[T]:
    """Values by the names of their pages, as input to steps."""
    return run.given(corpus, {corpus.ids[name]: value for name, value in values.items()}, kind)


def _pairs(
    run: Run, corrections: Sequence[Correction], layouts: Pages[Layout], structure: Structure
) -> dict[str, Correction]:
    """By the name of the page. `a.xml` and `a.html.xml` both name `a.html`."""
    by_name: dict[str, str] = {}
    for name in layouts.by_name():
        by_name.setdefault(_plain(name), name)
        by_name.setdefault(_plain(run.origins[name][0]), name)
    files = {str(one.file): one for one in corrections}
    named = {file: by_name.get(_plain(one.name), "") for file, one in files.items()}
    pages, firsts = _pages_of(run, files, named, layouts, structure), dict[bytes, str]()
    for file, name in pages.items():
        firsts.setdefault(layouts.corpus.ids[name], file)
    for file in sorted(files.keys() - firsts.values()):
        if file not in pages and named[file]:
            run.say(f"{file}: not used, as {run.origins[named[file]][0]} is another page now")
        else:
            run.say(f"Unused {file}: it matches no page, or its page has another correction")
    return {pages[file]: files[file] for file in firsts.values()}


def _pages_of(
    run: Run,
    files: dict[str, Correction],
    named: dict[str, str],
    layouts: Pages[Layout],
    structure: Structure,
) -> dict[str, str]:
    """For each file, the page that it was made on, else that of its name if it has all the text,
    else the likest. The surest come first."""
    refs, by_id, pages = layouts.by_name(), defaultdict(list), {}
    for name in refs:
        by_id[layouts.corpus.ids[name].hex()].append(name)
    for file, one in files.items():
        if copies := by_id.get(one.provenance.page):
            pages[file] = named[file] if named[file] in copies else copies[0]
        elif named[file] and holds(Result[Layout](refs[named[file]], Layout).load(), one.tree):
            pages[file] = named[file]
    pages = dict(sorted(pages.items(), key=lambda pair: pair[1] != named[pair[0]]))
    if doubtful := {file: one.tree for file, one in files.items() if file not in pages}:
        hints = {file: named[file] for file in doubtful}
        found = run.once(pair_by_text, layouts.named(), doubtful, hints, structure).load()
        pages |= {f: n for f, n in found.items() if n == named[f] or not _is_excerpt(files[f])}
    return pages


def _is_excerpt(correction: Correction) -> bool:
    """It left out most of its page, so any sibling may have its few words."""
    return len(correction.provenance.omitted or ()) > len(list(correction.tree.walk()))


def _with_provenance(
    run: Run,
    pairs: dict[str, Correction],
    layouts: Pages[Layout],
    trees: Pages[Node],
    structure: Structure,
) -> dict[str, Correction]:
    """A file that is new to us left out what it lacks of its page. But a copy of the last build's
    XML lacks what its page has gained since."""
    ids = layouts.corpus.ids
    new = {ids[name] for name, one in pairs.items() if one.provenance.omitted is None}
    unknown = replace(trees, refs={id: ref for id, ref in trees.refs.items() if id in new})
    placed = dict(
        run.each(align, layouts, unknown, structure, name="omitted").named() if new else ()
    )

    def completed(name: str, one: Correction) -> Correction:
        own = one.provenance
        if name in placed:
            is_copy = any("source" in node.attrs for node in one.tree.children)
            is_outdated = is_copy and one.last_build and one.last_build.lacks(ids[name])
            own = replace(own, omitted=[] if is_outdated else placed[name].omitted)
        return one._replace(provenance=replace(own, page=ids[name].hex()))

    return {name: completed(name, one) for name, one in pairs.items()}


def _note(run: Run, file: Path, provenance: Provenance) -> None:
    """Unless a review has saved the file again meanwhile."""
    try:
        if digest(file.read_bytes()).hex() == provenance.file:
            note(file, provenance)
    except OSError as error:
        run.say(f"Cannot note what {file} was made on: {error.strerror}")


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

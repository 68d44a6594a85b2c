"""Corrections on disk: `NAME.xml`, and `NAME.xml.json`, which says what it was made on."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ..config.errors import PageError, UsageError
from ..config.parts import ConceptKind, Structure
from ..tasks.corrections.align import Aligned, Scope
from ..tasks.corrections.mends import Mends, mends
from ..tasks.corrections.retired import with_retired
from ..tasks.extract.span import Span
from ..tasks.layout.model import Heading, Layout
from ..tasks.schema.foreign import find_xml, read_xml
from ..tasks.tree import Node
from ..tasks.xml import from_xml, to_xml
from .engine.codec import digest
from .engine.files import replace_file, with_line_ends
from .engine.ledger import MARK
from .last_build import LastBuild, concepts_of, read_last_build

FOLDER = "corrections"
"""In the output folder. The review saves there, and builds look there, unless told otherwise."""


class Provenance(Struct, frozen=True, omit_defaults=True):
    file: str
    """The digest of the XML. If that differs, the file has been edited by hand since."""
    page: str
    """The id of its page, which is a digest too. It is empty while the page is unknown."""
    concepts: dict[str, ConceptKind | None]
    omitted: list[int] | None = None
    """As in `Scope`."""
    reader: str = ""
    """The model that made the label, unless a person has edited it since."""
    mends: Mends | None = None
    """As in `Scope`."""

    @property
    def scope(self) -> Scope:
        return Scope(self.concepts, self.omitted, self.mends, bool(self.reader))


class Correction(NamedTuple):
    name: str
    """That of its page, if the file is named after it."""
    file: Path
    tree: Node
    provenance: Provenance
    """As noted beside the file, or else as inferred."""
    last_build: LastBuild | None
    """That of its output folder."""


def read_corrections(
    paths: Iterable[str | Path], structure: Structure, out: Path | None = None
) -> list[Correction]:
    """From XML files and folders of them. One that cannot be read stops the job, by name.

    `out` is the output folder of those that do not lie in one.
    """
    last_build, noted = cache(read_last_build), cache(_noted_by_digest)
    found = []
    for name, file in (one for path in paths for one in _files(Path(path).expanduser())):
        try:
            tree = from_xml(data := read_xml(file))
        except PageError as error:
            raise UsageError(f"{file}: {error}") from None
        last = last_build(home) if (home := output_folder(file) or out) else None
        key, own = digest(data).hex(), _noted(file)
        if not own or own.file != key:
            concepts = last.concepts if last else concepts_of(structure)
            own = noted(file.parent).get(key) or _inferred(key, tree, own, concepts)
        found.append(Correction(name, file, tree, own, last))
    return found


def save_correction(
    file: Path,
    shown: Span,
    corrected: Aligned,
    page: bytes,
    layout: Layout,
    headings: list[Heading],
    structure: Structure,
) -> None:
    """Write the whole page, as a correction that knows every present concept. `shown` is the page
    as it was before this edit, and `page` its id."""
    old = read_corrections([file] * file.exists(), structure)
    earlier = old[0].tree if old else Node("")
    scope = old[0].provenance.scope if old else Scope(mends=Mends())
    document = with_retired(corrected, earlier, scope, layout, headings, structure)
    xml = to_xml(document)
    if old:
        xml = with_line_ends(xml.decode(), file.read_bytes()).encode()
    lost = _tags(earlier) - _tags(document)
    kept = {name: kind for name, kind in (scope.concepts or {}).items() if name not in lost}
    own = Provenance(digest(xml).hex(), page.hex(), kept | concepts_of(structure), [])
    mended = mends(shown, corrected.page, layout, structure).stored(layout)
    replace_file(file, xml)
    note(file, replace(own, mends=scope.mends and scope.mends | mended))


def discard_correction(file: Path) -> None:
    for path in files_of(file):
        path.unlink(missing_ok=True)


def files_of(file: Path) -> tuple[Path, Path]:
    """The XML, and the note beside it."""
    return file, file.with_name(f"{file.name}.json")


def file_for(folder: Path, name: str, page: bytes) -> Path:
    """Where to save a page's correction. The file of its name may be that of another page."""
    files = (folder / f"{name}{f'-{n}' * (n > 1)}.xml" for n in count(1))
    return next(
        file
        for file in files
        if not file.exists() or not (own := _noted(file)) or own.page == page.hex()
    )


def note(file: Path, provenance: Provenance) -> None:
    if _noted(file) != provenance:
        replace_file(
            files_of(file)[1], json.format(json.encode(provenance, order="deterministic")) + b"\n"
        )


def output_folder(file: Path) -> Path | None:
    """That in whose `corrections` the file lies."""
    folders = (one.parent for one in file.absolute().parents if one.name == FOLDER)
    return next((folder for folder in folders if (folder / MARK).is_dir()), None)


def _inferred(
    key: str, tree: Node, edited: Provenance | None, concepts: dict[str, ConceptKind | None]
) -> Provenance:
    """An edit by hand adds no concept, unless a later one's tag shows that the file is new."""
    if edited and _tags(tree).isdisjoint(concepts.keys() - edited.concepts.keys()):
        return replace(edited, file=key, page="", omitted=None, reader="", mends=None)
    return Provenance(key, "", (edited.concepts if edited else {}) | concepts)


def _noted(file: Path) -> Provenance | None:
    if not (path := files_of(file)[1]).exists():
        return None
    try:
        return json.decode(path.read_text("utf-8-sig"), type=Provenance)
    except (OSError, UnicodeError, DecodeError) as error:
        raise UsageError(f"{path} cannot be read ({error}); restore it, or delete it") from None


def _noted_by_digest(folder: Path) -> dict[str, Provenance]:
    """So that a file that was renamed keeps what is known of it."""
    found = {}
    for path in sorted(folder.glob("*.[xX][mM][lL].json")):
        with suppress(UsageError):
            if own := _noted(path.with_suffix("")):
                found[own.file] = own
    return found


def _tags(tree: Node) -> set[str]:
    return {node.concept for child in tree.children for node in child.walk()}


def _files(path: Path) -> Iterator[tuple[str, Path]]:
    if path.is_file():
        yield path.stem, path
    else:
        yield from ((name, path / origin) for name, origin, _ in find_xml(path, []))

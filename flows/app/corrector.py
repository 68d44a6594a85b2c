"""Showing a page and saving its edits. The corrected XML file is the only state of a page.

Each edit is made to the file as it is then, so a second tab, a second review or an editor loses
nothing.
"""

from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Raw, Struct

from ...config.errors import UsageError
from ...config.load import load_topic
from ...config.parts import Structure
from ...tasks.corrections.align import Aligned, align, align_within
from ...tasks.corrections.edit import UserEdit, edited, side_effects, unlisted_fields
from ...tasks.corrections.mends import Mends, mends
from ...tasks.corrections.merge import merge
from ...tasks.corrections.rewrite import LEAST_FIT, remarks, rewrite
from ...tasks.review.sheet import CALL, sheet
from ...tasks.review.styled import styled
from ...tasks.tree import Node
from ..correction_files import (
    discard_correction,
    file_for,
    files_of,
    read_corrections,
    save_correction,
)
from ..engine.results import Result
from ..review import Built
from .history import History
from .project import Project


class View(Struct):
    sheet: Raw
    version: str
    """Of the page's lines, which the offsets of an edit refer to."""
    corrected: bool
    remarks: str
    revision: str
    """Of its correction."""
    note: str = ""
    """What the last change did that the user may not expect."""
    mends_a_record: bool = False
    unlisted: list[tuple[str, str]] = []
    """The fields of mended records that their section's `record` lacks, each after the section."""


class Current(NamedTuple):
    document: Node
    aligned: Aligned | None = None
    """Its correction, if that is used."""
    remarks: str = ""


class Corrector:
    def __init__(self, project: Project, built: Built, structure: Structure) -> None:
        self.built, self.structure, self._project = built, structure, project
        self.history = History(
            project.history,
            lambda subject: project.settings.get(subject) or files_of(self._file(subject)),
        )
        self._folder = project.corrections
        self._edited: dict[str, Path] = {}

    def files(self) -> dict[str, Path]:
        """Of the corrected pages, by name."""
        known = self.built.applied.files | self._edited
        return {name: file for name, file in known.items() if self.has(name) and file.exists()}

    def has(self, name: str) -> bool:
        documents = self.built.applied.documents
        return documents.corpus.ids.get(name) in documents.refs

    def remarks(self) -> dict[str, str]:
        """An edit writes the file anew, so that all of it fits."""
        old = self.built.applied.remarks
        return {name: "" if name in self._edited else old.get(name, "") for name in self.files()}

    def edited(self) -> list[str]:
        return list(filter(self.has, self._edited))

    def result(self, step: str, name: str) -> Result[Any]:
        if not self.has(name):
            raise UsageError(f"No page is named {name!r}.")
        pages = self.built.stages[step]
        return Result(pages.refs[pages.corpus.ids[name]], pages.kind)

    def styled(self, name: str) -> dict[str, object]:
        return styled(self.result("parse", name).load(), self.result("style", name).load())

    def current(self, name: str) -> Current:
        ruled, file = self.result("consolidate", name), self._file(name)
        if not file.exists():
            return Current(ruled.load())
        (correction,) = read_corrections([file], self.structure, self._project.out)
        layout, headings = self._layout(name)
        aligned = align_within(layout, correction.tree, correction.provenance.scope, self.structure)
        if aligned.fit < LEAST_FIT:
            return Current(ruled.load(), None, remarks(aligned))
        if "partition" in self.built.stages:  # The paper's rules give no spans.
            found, signs = self.result("group", name).load(), load_topic(self._project.topic).signs
            aligned = merge(aligned, found, layout, self.structure, signs)
        return Current(
            rewrite(aligned, layout, headings, self.structure), aligned, remarks(aligned)
        )

    def view(self, name: str, note: str = "") -> View:
        revision, now = self.history.revision(name), self.current(name)
        shown = Raw(sheet(*self._layout(name), now.document)[len(CALL) : -1])
        corrected = self._file(name).exists()
        return View(shown, self._version(name), corrected, now.remarks, revision, note)

    def edit(self, name: str, version: str, edit: UserEdit) -> View:
        if version != self._version(name):
            raise UsageError("The page has changed since it was opened. Reload it.")
        layout, headings = self._layout(name)
        with self.history.step(edit.label, name, name):
            now, file = self.current(name), self._file(name)
            old = now.aligned or align(layout, now.document, self.structure)
            new = edited(old, edit, layout, headings, self.structure)
            self.touch(name)
            save_correction(file, old.page, new, self._id(name), layout, headings, self.structure)
        view = self.view(name, side_effects(old.page, new.page, edit, layout))
        mended = mends(old.page, new.page, layout, self.structure)
        view.mends_a_record = mended != Mends()
        earlier = old.mends.fields if old.mends else frozenset()
        view.unlisted = unlisted_fields(new.page, mended.fields | earlier, self.structure)
        return view

    def discard(self, name: str) -> View:
        """Leave the page to the rules again."""
        self.touch(name)
        with self.history.step("discarding the correction", name, name):
            discard_correction(self._file(name))
        return self.view(name, "The correction is discarded. Undo brings it back.")

    def touch(self, name: str) -> None:
        """Note that the page's correction may no longer be the one that was built."""
        self._edited = self._edited | {name: self._file(name)}  # Other threads may be reading.

    def _layout(self, name: str) -> tuple[Any, Any]:
        return self.result("style", name).load(), self.result("headers", name).load()

    def _version(self, name: str) -> str:
        return self.result("style", name).digest().hex()

    def _file(self, name: str) -> Path:
        """Copies of a page share their correction."""
        self.result("style", name)  # Only a page's name may become a path.
        ids, known = self.built.applied.documents.corpus.ids, self.files()
        twins = (file for other, file in known.items() if ids[other] == ids[name])
        return known.get(name) or next(twins, None) or file_for(self._folder, name, ids[name])

    def _id(self, name: str) -> bytes:
        return self.built.applied.documents.corpus.ids[name]

"""Showing a page and saving its edits. The corrected XML file is the only state of a page.

Each edit is made to the file as it is then, so a second tab, a second review or an editor loses
nothing. What a file held before is kept by its digest, which is all that undo needs.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from msgspec import Raw, Struct

from ...config.errors import UsageError
from ...config.load import load_topic
from ...config.parts import Structure
from ...tasks.corrections.align import Aligned, align, align_within
from ...tasks.corrections.edit import UserEdit, edited
from ...tasks.corrections.merge import merge
from ...tasks.corrections.rewrite import LEAST_FIT, remarks, rewrite
from ...tasks.review.sheet import CALL, sheet
from ...tasks.review.styled import styled
from ...tasks.tree import Node
from ..correction_files import backup, file_for, read_corrections, restore, save_correction
from ..engine.codec import digest
from ..engine.files import replace_file
from ..engine.ledger import MARK
from ..engine.results import Result
from ..review import Built
from .project import Project


class View(Struct):
    sheet: Raw
    version: str
    """Of the page's lines, which the offsets of an edit refer to."""
    corrected: bool
    remarks: str
    before: str = ""
    after: str = ""
    """The digests of the file around an edit."""


class Current(NamedTuple):
    document: Node
    aligned: Aligned | None = None
    """Its correction, if that is used."""
    remarks: str = ""


class Corrector:
    def __init__(self, project: Project, built: Built, structure: Structure) -> None:
        self.built, self.structure, self._project = built, structure, project
        self._folder, self._history = project.corrections, project.out / MARK / "history"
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

    def view(self, name: str, before: str = "", after: str = "") -> View:
        now = self.current(name)
        shown = Raw(sheet(*self._layout(name), now.document)[len(CALL) : -1])
        return View(
            shown, self._version(name), self._file(name).exists(), now.remarks, before, after
        )

    def edit(self, name: str, version: str, edit: UserEdit) -> View:
        if version != self._version(name):
            raise UsageError("The page has changed since it was opened. Reload it.")
        layout, headings = self._layout(name)
        with self._lock():
            now = self.current(name)
            aligned = now.aligned or align(layout, now.document, self.structure)
            aligned = edited(aligned, edit, layout, headings, self.structure)
            before, file = self._kept(name), self._file(name)
            save_correction(file, aligned, self._id(name), layout, headings, self.structure)
            self._edited = self._edited | {name: file}  # Other threads may be reading the old one.
            return self.view(name, before, self._kept(name))

    def undo(self, name: str, before: str, after: str) -> View:
        earlier = self._history / f"{before}.json"
        if not (re.fullmatch("[0-9a-f]+", before) and earlier.exists()):
            raise UsageError("That edit can no longer be undone.")
        with self._lock():
            if self._kept(name) != after:
                raise UsageError(f"{name} was changed elsewhere since, so nothing is undone.")
            restore(file := self._file(name), earlier.read_bytes())
            self._edited = self._edited | {name: file}
            return self.view(name)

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

    def _lock(self) -> FileLock:
        self._history.mkdir(parents=True, exist_ok=True)
        return FileLock(self._history / "lock")

    def _kept(self, name: str) -> str:
        """Copy the file to the history, and return its digest."""
        key = digest(data := backup(self._file(name))).hex()
        replace_file(self._history / f"{key}.json", data)
        return key

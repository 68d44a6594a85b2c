"""The user's last word: `select`, and `reject` on a section."""

from collections.abc import Iterable, Iterator

from ..document import Document
from ..selection import selections
from .contest import Judge
from .state import Field


def selected_fields(document: Document, judge: Judge, taught: Iterable[Field]) -> Iterator[Field]:
    """Those of `select`, then those that corrections fix. A field in another is left out."""
    given = [
        Field(concept, why, *span)
        for span, concept, why in selections(document, judge.roles, judge.signs, False)
    ]
    filled: set[str] = set()
    for field in [*given, *taught]:
        role, text = judge.roles.of[field.concept], field.text(judge.page.layout)
        if not (
            field.concept in filled or judge.rival(field) or judge.rejects(field.concept, text)
        ):
            filled.update([field.concept] * (role.one or role.main))
            yield judge.take(field)

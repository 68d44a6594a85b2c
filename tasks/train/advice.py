"""Whether training would help. A build never trains, so it says when the user should."""

from collections.abc import Collection

from ...config.parts import Structure
from ..extract.roles import roles_of
from ..extract.span import Span
from ..tree import SECTION

SAMPLE = 200
_FEWEST_PAGES = 10
_DOUBTFUL = 0.6  # a confidence
_SHARE_OF_PAGES = 0.25


def advice(pages: Collection[list[Span]], structure: Structure, learnt: list[str]) -> str:
    """A line for the summary, or nothing. `learnt` are the concepts that the model knows."""
    concepts = roles_of(structure).sections
    if learnt:
        new = ", ".join(name for name in concepts if name not in learnt)
        return new and f"The model has not learnt {new}: run `unrender train` again"
    doubtful = sum(map(_is_doubtful, pages))
    if not concepts or len(pages) < _FEWEST_PAGES or doubtful < _SHARE_OF_PAGES * len(pages):
        return ""
    return (
        f"Training would help: {doubtful / len(pages):.0%} of pages have unnamed or doubtful "
        "sections. Run `unrender train` with these pages and this topic, then build with --model"
    )


def _is_doubtful(sections: list[Span]) -> bool:
    return not sections or any(s.concept == SECTION or s.confidence < _DOUBTFUL for s in sections)

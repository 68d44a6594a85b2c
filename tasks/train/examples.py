"""Examples for the Bayes classifier, from a table of labels or from corrected XML."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...config.errors import UsageError
from ...config.files import one_of, read_text
from ...config.parts import RESERVED, SECTION_CONCEPT
from ..extract.bayes import UNKNOWN, LabelledText
from ..tree import SECTION, TEXT_NODE, Node

_COLUMNS = ("text", "concept")
_SEPARATORS = ",;\t|"


def read_labels(path: str | Path, concepts: Iterable[str] | None = None) -> list[LabelledText]:
    """Read a CSV file with the columns `text` and `concept`; other columns are ignored.

    Given a topic's concepts, a label must be one of them or 'unknown', in any case.
    """
    lines = io.StringIO(read_text(Path(path))).readlines()
    header = next(_headers(lines), None)
    if header is None:
        raise UsageError(f"{path}, line 1: no header; put a row with 'text,concept' at the top")
    skipped, separator, columns = header
    known = None if concepts is None else [*concepts, UNKNOWN]
    rows = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    examples = []
    line = skipped + 1
    try:
        for row in rows:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells) and [cell.lower() for cell in cells] != columns:
                examples.append(_example(cells, columns, known))
            line = skipped + rows.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, line {line}: {error}; check the quotes in this row") from None
    except ValueError as error:
        raise UsageError(f"{path}, line {line}: {error}") from None
    if not examples:
        raise UsageError(f"{path}, line {skipped}: no labels; add rows below this header")
    return examples


def _headers(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """The header tells the separator, and where the titles above a spreadsheet's table end."""
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            columns = [cell.strip().strip('"').strip().lower() for cell in line.split(separator)]
            if set(_COLUMNS) <= set(columns):
                yield number, separator, columns


def _example(cells: list[str], columns: list[str], known: list[str] | None) -> LabelledText:
    if any(cells[len(columns) :]):
        raise ValueError('more cells than the header has; put the text in "double quotes"')
    row = dict(zip(columns, cells, strict=False))
    text, concept = (row.get(column, "") for column in _COLUMNS)
    if not text:
        raise ValueError("this row has no text; fill it in or delete the row")
    if not concept:
        raise ValueError(f"{text[:60]!r} has no concept; give it one, or write '{UNKNOWN}'")
    if known and concept.lower() == "section" and SECTION_CONCEPT in known:
        concept = SECTION_CONCEPT
    if known:
        return LabelledText(text, one_of(concept, known, "concept"))
    return LabelledText(text, UNKNOWN if concept.lower() == UNKNOWN else concept)


def examples_from(tree: Node) -> list[LabelledText]:
    """Each element's text as an example of its concept, or of 'unknown' if it has none."""
    elements = (node for child in tree.children for node in child.walk() if node.tag != TEXT_NODE)
    examples = []
    for element in elements:
        own = [element, *(child for child in element.children if child.tag == TEXT_NODE)]
        concept = element.attrs.get("concept", element.tag)
        if text := " ".join(word for node in own for word in node.val.split()):
            examples.append(
                LabelledText(text, UNKNOWN if concept in (*RESERVED, SECTION) else concept)
            )
    return examples

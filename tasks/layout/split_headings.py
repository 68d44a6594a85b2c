"""Making one line of a heading whose number and title stand in two cells."""

import re
from collections.abc import Collection
from itertools import accumulate

from .features import WORD, alike, face_of
from .model import LEVELS, Face, Layout, Line

_NUMBER = r"\d{1,3}(?:\.\d{1,3})*"  # four digits would be a year
# '2.1', 'Item 1A.', 'PART IV -', '§ 12a', '(b)' or '第3章', but no amount such as '8g'.
_NUMBERING = re.compile(
    rf"(?:(?:[^\W\d_]{{2,12}}\.? |§ ?|[^\W\x00-\x7f])(?:{_NUMBER}[^\W\d_]?|[IVXL]{{1,6}}|[A-Z])"
    rf"|\(?(?:{_NUMBER}|[IVXL]{{1,6}}|[A-Z]|\d{{0,3}}[A-Za-z](?=[.)]))\)?)[.:]?(?: ?[-–—])?"
)
_LONGEST_TITLE = 200


def join_split_headings(layout: Layout, rows: Collection[int]) -> None:
    """`rows` are the boxes that hold two lines side by side. Those of data tables stay apart.

    tr                                     tr
    ├ td ─ line "Item 1.", bold       →    └ line "Item 1. Business", bold
    └ td ─ line "Business", bold
    """
    boxes, lines = layout.boxes, layout.lines
    inner, titles = set[int](), set[int]()
    for row in rows:
        box, held = boxes[row], _boxes_in(layout, row)
        tag = next((boxes[at].tag for at in reversed(held) if boxes[at].tag in LEVELS), "")
        number, title = lines[box.first : box.last]
        if _is_split_heading(number, title, marked=bool(tag) or box.tag in LEVELS):
            gap = len(number.text)
            number.extend(title)
            number.tabs.remove(gap)  # a wide gap would part the two again, as columns
            number.box, box.tag = row, tag or box.tag
            inner.update(held)
            titles.add(box.first + 1)
    if titles:
        _remove(layout, inner, titles)


def _boxes_in(layout: Layout, outer: int) -> range:
    end = outer + 1
    while end < len(layout.boxes) and layout.boxes[end].parent >= outer:
        end += 1
    return range(outer + 1, end)


def _is_split_heading(number: Line, title: Line, marked: bool) -> bool:
    if not _NUMBERING.fullmatch(number.text) or _NUMBERING.fullmatch(title.text):
        return False
    if any(line.position or line.zone or line.code for line in (number, title)):
        return False
    if len(title.text) > _LONGEST_TITLE or title.text[0].islower() or not WORD.search(title.text):
        return False
    left, right = (face_of(line, 0, len(line.text)) for line in (number, title))
    if number.text[-1].isalnum() and not alike(left._replace(capitals=right.capitals), right):
        return False  # a figure beside its caption
    stands_out = right.bold or right.italic or right.underline or right.capitals
    # In plain type, only a name as in 'Item 1.' tells a heading from an item of a list.
    named = left == right and number.text[-1] == "." and " " in number.text
    return marked or stands_out or right.size > Face().size or named


def _remove(layout: Layout, boxes: set[int], lines: set[int]) -> None:
    """Take these out, and renumber what refers to the others."""
    box_at = [0, *accumulate(at not in boxes for at in range(len(layout.boxes)))]
    line_at = [0, *accumulate(at not in lines for at in range(len(layout.lines)))]
    layout.boxes = [box for at, box in enumerate(layout.boxes) if at not in boxes]
    layout.lines = [line for at, line in enumerate(layout.lines) if at not in lines]
    for box in layout.boxes:
        box.first, box.last = line_at[box.first], line_at[box.last]
        box.parent = box_at[box.parent] if box.parent >= 0 else -1
    for line in layout.lines:
        line.box = box_at[line.box]

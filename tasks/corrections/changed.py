"""Where a page has changed since it was corrected.

A correction holds its page's text, so text that it lacks is new, unless its author left it out.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from zlib import crc32

from ..layout.model import Layout
from .place import Place

# Our XML leaves out the signs between fields, so only other characters can be missed.
_TELLING = re.compile(r"[^\s\0,;:|•·▪●◦♦◆/()\[\].@–—-]")
_CUT_NUMBER = re.compile(r"\0[.,]\d|\d[.,]\0")


class Rest:
    """The page's text with that of the correction blanked out."""

    def __init__(self, layout: Layout, places: Sequence[Place | None]) -> None:
        self._lines, self._places = layout.lines, places
        text = list("\n".join(" " * one.start + one.text[one.start :] for one in layout.lines))
        for at in filter(None, places):
            text[at.start : at.end] = "\0" * (at.end - at.start)
        self._text = "".join(text)
        self._left = {
            number: line.offset
            for number, line in enumerate(layout.lines)
            if _TELLING.search(self._text, line.offset, line.offset + len(line.text))
        }

    def omitted(self, lost: Collection[int]) -> list[int]:
        """The checksums of the lines that the author left out, if the page is the one that they
        saw. It is not where one of the `lost` texts would stand, nor where a number goes on."""
        gaps = list(self._gaps(lost))
        return sorted(
            {
                self._checksum(number)
                for number, start in self._left.items()
                if (end := start + len(self._lines[number].text))
                if not any(gap.start < end and start < gap.stop for gap in gaps)
                if not _CUT_NUMBER.search(self._text, start, end)
            }
        )

    def changed(self, omitted: Collection[int]) -> list[int]:
        return [number for number in self._left if self._checksum(number) not in omitted]

    def adjoins(self, at: Place, lines: range) -> bool:
        """Is there new text right before or after this place, within its lines?"""
        first, last = self._lines[lines[0]], self._lines[lines[-1]]
        before = self._text[first.offset : at.start].rpartition("\0")[2]
        after = self._text[at.end : last.offset + len(last.text)].partition("\0")[0]
        return bool(_TELLING.search(before + after))

    def _gaps(self, lost: Collection[int]) -> Iterator[range]:
        start, is_open = 0, False
        for number, at in enumerate(self._places):
            is_open |= number in lost
            if at and not at.moved:
                if is_open:
                    yield range(start, at.start)
                start, is_open = at.end, False
        if is_open:
            yield range(start, len(self._text))

    def _checksum(self, number: int) -> int:
        return crc32(self._lines[number].text.encode(errors="replace"))

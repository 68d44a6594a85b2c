"""The parts of a field, which the named groups of its patterns give."""

from msgspec.structs import replace

from ....config.fields import parts_of
from ...layout.model import Layout, TextRange
from ..lexicon import matches
from ..span import Span


def with_parts(layout: Layout, field: Span, patterns: tuple[str, ...]) -> Span:
    """'“(?P<work>.+?)” \\((?P<year>\\d{4})\\)' cuts  See “[Kilns]” ([1998]).

    A pattern sees the field's first line as it did when it found the field, and else the field's
    own text. A group within another is no part.
    """
    text = layout.lines[field.first].text
    end = field.end if len(field.lines) == 1 else len(text)
    for pattern in patterns:
        names = parts_of((pattern,)) if "(?" in pattern else ()
        for shift, seen in ((0, text), (field.start, text[field.start : end])) if names else ():
            groups = [
                (match.start(name) + shift, -(match.end(name) + shift), name)
                for match in matches(field.concept, pattern, seen)
                for name in names
                if (match[name] or "").strip()
            ]
            parts, reached = [], field.start
            for start, stop, name in sorted(groups):
                if reached <= start and -stop <= end:
                    reached = -stop
                    parts.append(
                        Span.field(
                            name, "pattern", TextRange(field.first, start, reached, field.first)
                        )
                    )
            if parts:
                return replace(field, children=parts)
    return field

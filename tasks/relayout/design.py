"""Taking templates from a page: all of its markup that a result needs, and none of its words."""

from collections import Counter

from msgspec.structs import replace

from ..extract.span import Span
from ..layout.lines import lines
from ..layout.model import Layout
from ..read.page import Page
from ..read.parse import parse
from ..tree import SECTION, Node
from .document import document
from .model import Article, Body, Design, SectionTemplate, Slot, Tag
from .privacy import Privacy
from .scan import Scan
from .skeleton import Skeleton
from .styles import Styles
from .templates import Templates, is_usable
from .typography import Typography

_PLAIN = b"<h2>Heading</h2><p>Text"


def design(dom: Node, layout: Layout, read: Article) -> Design:
    """One record of a section stands for them all.

    section                          section template
    ├ h2 "Work"                      ├ heading: h2 ▢
    ├ div ─ i "2001", b "Acme"  →    └ record: div ─ i ▢ date, b ▢ organization
    └ div ─ i "2003", b "Bolt"
    """
    styles = Styles(dom, Privacy(read))
    if any(is_usable(layout, chapter) for chapter in read.chapters):
        return _design(dom, layout, read, styles)
    plain = parse(Page(_PLAIN))
    layout, grouped = lines(plain), Span("", "", 0, 2, 0, [Span(SECTION, "", 0, 2, len("Heading"))])
    plain.children[-1].attrs = dom.children[-1].attrs
    return replace(_design(plain, layout, document(plain, layout, [], grouped), styles), plain=True)


def _design(dom: Node, layout: Layout, read: Article, styles: Styles) -> Design:
    skeleton = Skeleton(Scan(dom, layout), styles)
    chapters = [chapter for chapter in read.chapters if is_usable(layout, chapter)]
    templates = Templates(skeleton, chapters)
    # Among headings on lines of their own, one that runs into its text is more of a label.
    apart = [chapter for chapter in chapters if not chapter.run_in]
    sections = list(map(templates.section, apart if 2 * len(apart) >= len(chapters) else chapters))
    _mark_regular(layout, sections)
    if read.title:
        title = templates.heading(read.title)
    else:
        title = Slot((*skeleton.flow(sections[0].column), skeleton.add("h1")), -1)
    byline, line = _byline(skeleton, templates.typography, read, title)
    images = (
        path
        for number in range(max(title.line - len(read.above), 0), line + len(read.byline) + 2)
        for path in skeleton.scan.empties(number, "img")
    )
    return Design(
        skeleton.tags,
        Tag("html", skeleton.attributes(dom)),
        styles.sheets,
        title,
        next(images, ()) if read.photo else (),
        byline,
        line,
        sections,
        read.peers,
    )


def _mark_regular(layout: Layout, sections: list[SectionTemplate]) -> None:
    looks = [(section.column, layout.lines[section.line].face[:4]) for section in sections]
    counts = Counter(looks)
    most = {column: count for (column, _), count in reversed(counts.most_common())}
    for section, look in zip(sections, looks, strict=True):
        section.regular = counts[look] == most[section.column]


def _byline(
    skeleton: Skeleton, typography: Typography, read: Article, title: Slot
) -> tuple[Body, int]:
    """Where the lines under the title go, and the line whose place they take."""
    modest = [p for p in read.byline if p.kind in ("text", "item") and typography.is_plain(p)]
    if not modest:
        return typography.body(
            skeleton.flow(title.path[:-1], title.line), [], centered=True
        ), title.line
    path = skeleton.container([paragraph.line for paragraph in modest], title.line)
    return typography.body(path, [replace(p, kind="text") for p in modest], centered=True), modest[
        0
    ].line

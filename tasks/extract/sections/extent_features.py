"""Cues that a section ends at a line: what stands there, and what the span would swallow."""

import numpy as np

from .context import Clues
from .extents import BOXES_AROUND
from .feature import Measures, con, either, pro
from .openers import Marks


def next_heading(c: Clues) -> Measures:
    o, s = c.openers, c.spans
    for name, marks in _relatives(c):
        at = marks.between(s.opener, s.last, s.last + 1) * s.headed
        yield (either if marks is o.lesser else pro)(f"ends at a heading {name}", at)
    until = np.array([o.tree[n].until if n in o.tree else -1 for n in o.line.tolist()])
    yield pro("ends as in the header tree", until[s.opener] == s.last)
    yield pro("ends at a header", c.by_line(o.in_tree)[s.last])
    yield pro("ends at a named heading", c.by_line(c.best_fit)[s.last])
    yield con("ends within a series", c.by_line(o.in_series)[s.last])
    yield either("ends at a run-in label", c.by_line(o.run_in)[s.last])
    yield either("has no heading, and ends at one", c.by_line(o.headed)[s.last] * ~s.headed)
    yield pro("ends with the page", s.last == c.rows.end)
    yield pro("ends at the footer", c.rows.footer[s.last] > c.rows.footer[s.first])
    yield pro("ends at the title", s.last == c.title)


def containers(c: Clues) -> Measures:
    """Authors also close a container early, or start one for each record or printed page. The
    line after it is then marked up like one before."""
    s = c.spans
    starts, ends = s.boxes[s.opener].transpose(2, 0, 1)
    first, last = s.first[:, None], s.last[:, None]
    closes, left = (ends == last) & (last < c.rows.end), ends < last
    yield pro("ends with a box", closes.any(1))
    yield pro("fills a box", (closes & (starts >= first)).any(1))
    yield con("leaves its box", left.any(1))
    yield con("leaves several boxes", left.sum(1) / BOXES_AROUND)
    yield con("leaves its box for other markup", (left & (c.rows.last_alike[ends] < first)).any(1))


def runs(c: Clues) -> Measures:
    """A section ends where its subject does, and a new subject tends to bring new markup."""
    o, s, rows = c.openers, c.spans, c.rows
    tail, unheaded = rows.last_content[s.last - 1], 1 - c.by_line(o.headed)[s.last]
    outranked = (
        sum(m.between(s.opener, s.last, s.last + 1) for m in (o.greater, o.peers)) * s.headed
    )
    yield con("like lines go on", (rows.last_alike[s.last] >= s.body) * unheaded)
    yield con("cuts a run", (rows.run_end[tail] > s.last) & (tail >= s.body) & (outranked == 0))
    yield pro("ends with a list", rows.bullet[tail] * (1 - rows.bullet[s.last]) * unheaded)
    yield con("ends in a stray line", (rows.last_alike[tail] < s.body) & (tail > s.body))
    yield con("ends in a heading", c.by_line(o.headed & ~o.run_in)[tail] * (tail > s.first))
    yield con("ends in a link", rows.link[tail])


def swallowed(c: Clues) -> Measures:
    o, s = c.openers, c.spans
    inside = s.opener, s.first + 1, s.last
    for name, marks in _relatives(c):
        count, sign = marks.between(*inside) * s.headed, either if marks is o.lesser else con
        yield sign(f"holds a heading {name}", count > 0)
        yield sign(f"holds headings {name}", np.log1p(count))
    headers = s.total(c.by_line(o.in_tree & ~o.run_in & ~o.in_series))
    yield con("has no heading, and holds some", np.log1p(headers) * ~s.headed)
    greater, peers, lesser = (marks.between(*inside) for marks in o.ranked(c.best_fit**2))
    yield con("holds named peers", np.minimum(greater + peers, 3))
    yield con("holds named subheadings", np.minimum(lesser, 3))
    yield con("holds the title", (s.first < c.title) & (c.title < s.last))


def _relatives(c: Clues) -> list[tuple[str, Marks]]:
    o = c.openers
    return [
        ("of higher rank", o.greater),
        ("of its rank", o.peers),
        ("of lower rank", o.lesser),
        ("of its look", o.alike),
        ("of its markup", o.akin),
    ]

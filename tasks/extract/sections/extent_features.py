"""Features of where a span ends: what stands there, and which headings the span would swallow."""

import numpy as np

from .candidates import SectionCandidates
from .feature import FeatureGroup, con, either, pro
from .openers import Relatives
from .spans import BOXES_AROUND


def next_heading(c: SectionCandidates) -> FeatureGroup:
    o, s = c.openers, c.spans
    for name, relatives in _relatives(c):
        at = relatives.between(s.opener, s.last, s.last + 1) * s.headed
        yield (either if relatives is o.lesser else pro)(f"ends_at_a_heading_{name}", at)
    until = np.array([o.tree[n].until if n in o.tree else -1 for n in o.line.tolist()])
    yield pro("ends_as_in_the_header_tree", until[s.opener] == s.last)
    yield pro("ends_at_a_header", c.by_line(o.in_tree)[s.last])
    yield pro("ends_at_a_named_heading", c.by_line(c.best_fit)[s.last])
    yield con("ends_within_a_series", c.by_line(o.in_series)[s.last])
    yield either("ends_at_a_run_in_label", c.by_line(o.run_in)[s.last])
    yield either("has_no_heading_and_ends_at_one", c.by_line(o.headed)[s.last] * ~s.headed)
    yield pro("ends_with_the_page", s.last == c.columns.end)
    yield pro("ends_at_the_footer", c.columns.footer[s.last] > c.columns.footer[s.first])
    yield pro("ends_at_the_title", s.last == c.title)


def containers(c: SectionCandidates) -> FeatureGroup:
    """Authors also close a container early, or start one for each record or printed page. The
    line after it is then marked up like one before."""
    s = c.spans
    starts, ends = s.boxes[s.opener].transpose(2, 0, 1)
    first, last = s.first[:, None], s.last[:, None]
    closes, left = (ends == last) & (last < c.columns.end), ends < last
    yield pro("ends_with_a_box", closes.any(1))
    yield pro("fills_a_box", (closes & (starts >= first)).any(1))
    yield con("leaves_its_box", left.any(1))
    yield con("leaves_several_boxes", left.sum(1) / BOXES_AROUND)
    yield con(
        "leaves_its_box_for_other_markup", (left & (c.columns.last_alike[ends] < first)).any(1)
    )


def runs(c: SectionCandidates) -> FeatureGroup:
    """A section ends where its subject does, and a new subject tends to bring new markup."""
    o, s, columns = c.openers, c.spans, c.columns
    tail, unheaded = columns.last_content[s.last - 1], 1 - c.by_line(o.headed)[s.last]
    outranked = (
        sum(m.between(s.opener, s.last, s.last + 1) for m in (o.greater, o.peers)) * s.headed
    )
    yield con("like_lines_go_on", (columns.last_alike[s.last] >= s.body) * unheaded)
    yield con("cuts_a_run", (columns.run_end[tail] > s.last) & (tail >= s.body) & (outranked == 0))
    yield pro("ends_with_a_list", columns.bullet[tail] * (1 - columns.bullet[s.last]) * unheaded)
    yield con("ends_in_a_stray_line", (columns.last_alike[tail] < s.body) & (tail > s.body))
    yield con("ends_in_a_heading", c.by_line(o.headed & ~o.run_in)[tail] * (tail > s.first))
    yield con("ends_in_a_link", columns.link[tail])


def swallowed(c: SectionCandidates) -> FeatureGroup:
    o, s = c.openers, c.spans
    inside = s.opener, s.first + 1, s.last
    for name, relatives in _relatives(c):
        count, sign = (
            relatives.between(*inside) * s.headed,
            either if relatives is o.lesser else con,
        )
        yield sign(f"holds_a_heading_{name}", count > 0)
        yield sign(f"holds_headings_{name}", np.log1p(count))
    headers = s.total(c.by_line(o.in_tree & ~o.run_in & ~o.in_series))
    yield con("has_no_heading_and_holds_some", np.log1p(headers) * ~s.headed)
    greater, peers, lesser = (relatives.between(*inside) for relatives in o.ranked(c.best_fit**2))
    yield con("holds_named_peers", np.minimum(greater + peers, 3))
    yield con("holds_named_subheadings", np.minimum(lesser, 3))
    yield con("holds_the_title", (s.first < c.title) & (c.title < s.last))


def _relatives(c: SectionCandidates) -> list[tuple[str, Relatives]]:
    o = c.openers
    return [
        ("of_higher_rank", o.greater),
        ("of_its_rank", o.peers),
        ("of_lower_rank", o.lesser),
        ("of_its_look", o.alike),
        ("of_its_markup", o.akin),
    ]

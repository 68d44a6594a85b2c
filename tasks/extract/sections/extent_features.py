"""Features of where a span ends: what stands there, and which headings the span would swallow."""

import numpy as np

from .candidates import SectionCandidates
from .feature import FeatureGroup, con, either, pro
from .spans import BOXES_AROUND


def headings(c: SectionCandidates) -> FeatureGroup:
    o, s = c.openers, c.spans
    inside = s.opener, s.first + 1, s.last
    for name, relatives in {
        "of_higher_rank": o.greater,
        "of_its_rank": o.peers,
        "of_its_look": o.alike,
        "of_its_markup": o.akin,
    }.items():
        count, at_the_end = relatives.between(*inside)
        yield pro(f"ends_at_a_heading_{name}", at_the_end & s.headed)
        yield con(f"holds_a_heading_{name}", (count > 0) & s.headed)
        yield con(f"holds_headings_{name}", np.log1p(count) * s.headed)
    lesser = o.lesser.between(*inside)[0]
    yield either("holds_headings_of_lower_rank", np.log1p(np.minimum(lesser, 12)) * s.headed)
    named_peers = o.ranked(c.best_fit >= 0.5, 0, 1).between(*inside)[0]
    yield con("holds_named_peers", np.minimum(named_peers, 3))
    headers = s.total(c.by_line(o.in_tree & o.bounding & ~o.run_in))
    yield con("has_no_heading_and_holds_some", np.log1p(headers) * ~s.headed)
    yield either("has_no_heading_and_ends_at_one", c.by_line(o.headed)[s.last] * ~s.headed)
    yield pro("ends_as_in_the_header_tree", o.tree_end[s.opener] == s.last)
    yield pro("ends_at_a_named_heading", c.by_line(c.best_fit)[s.last])
    yield con("ends_within_a_series", c.by_line(o.continues_series)[s.last])
    yield either("ends_at_a_run_in_label", c.by_line(o.run_in)[s.last])
    yield pro("ends_with_the_page", s.last == c.columns.end)
    yield pro("ends_at_the_footer", c.columns.footer[s.last] > c.columns.footer[s.first])


def containers(c: SectionCandidates) -> FeatureGroup:
    """Authors also close a container early, or start one for each record or printed page. The
    line after it is then marked up like one before."""
    s = c.spans
    starts, ends = s.boxes[s.opener].T
    closes, left = (ends == s.last) & (s.last < c.columns.end), ends < s.last
    yield pro("ends_with_a_box", closes.any(0))
    yield pro("fills_a_box", (closes & (starts >= s.first)).any(0))
    yield con("leaves_its_box", left[0])
    yield con("leaves_several_boxes", left.sum(0) / BOXES_AROUND)
    new = c.columns.last_alike[ends] < s.first
    yield con("leaves_its_box_for_other_markup", (left & new).any(0))


def runs(c: SectionCandidates) -> FeatureGroup:
    """A section ends where its subject does, and a new subject tends to bring new markup."""
    o, s, columns = c.openers, c.spans, c.columns
    tail, unheaded = columns.last_content[s.last - 1], 1 - c.by_line(o.headed)[s.last]
    outranked = (s.last >= o.until[s.opener]) & s.headed & (unheaded == 0)
    yield con("like_lines_go_on", (columns.last_alike[s.last] >= s.body) * unheaded)
    yield con("cuts_a_run", (columns.run_end[tail] > s.last) & (tail >= s.body) & ~outranked)
    yield pro("ends_with_a_list", columns.bullet[tail] * (1 - columns.bullet[s.last]) * unheaded)
    yield con("ends_in_a_stray_line", (columns.last_alike[tail] < s.body) & (tail > s.body))
    yield con("ends_in_a_heading", c.by_line(o.headed & ~o.run_in)[tail] * (tail > s.first))
    yield con("ends_in_a_link", columns.link[tail])
    numbers = np.arange(columns.end + 1)
    stray = (columns.last_alike < numbers - 8) * columns.content * (columns.run_end == numbers + 1)
    yield con("holds_stray_lines", np.log1p(s.total(stray)))

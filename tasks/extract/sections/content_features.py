"""Features of the text under a heading: its form, and what the topic says that it holds."""

import numpy as np

from .candidates import SectionCandidates
from .feature import FeatureGroup, con, either, per_trait, pro


def form(c: SectionCandidates) -> FeatureGroup:
    s, columns = c.spans, c.columns
    words = s.total(columns.words)
    yield con("empty", words == 0)
    yield con("short", (words < 6) & ~c.openers.run_in[s.opener])
    yield per_trait("long_and_unnamed", np.log1p(words) / 3 * c.unnamed[s.opener])
    for name, values in {
        "links": columns.link,
        "hidden_text": columns.hidden,
        "the_footer": columns.footer,
        "repeated_text": columns.repeat,
    }.items():
        yield con(f"share_of_{name}", s.share(values))
    for name, values in {
        "prose": columns.prose,
        "labels": columns.label,
        "dates": columns.dated,
        "addresses": columns.address,
        "code": columns.code,
    }.items():
        yield per_trait(f"share_of_{name}", s.share(values))
    yield either("share_of_list_items", s.share(columns.bullet))
    named = c.fit[s.opener] * np.log1p(s.total(columns.words * columns.bullet) + words / 3)[:, None]
    yield pro("the_fullest_of_its_name", (named / (named.max(0) + 1)) ** 3)
    yield per_trait("holds_prose", np.minimum(s.total(columns.prose), 1))
    yield per_trait("holds_addresses", np.minimum(s.total(columns.address), 2) / 2)


def evenness(c: SectionCandidates) -> FeatureGroup:
    s, columns, numbers = c.spans, c.columns, np.arange(c.columns.end + 1)
    new = (columns.last_alike < numbers - 8) * columns.content
    stray = new * (columns.run_end == numbers + 1)
    yield per_trait("mixes_markups", np.log1p(s.total(new)))
    yield con("holds_stray_lines", np.log1p(s.total(stray)))
    yield pro("runs_of_like_lines", s.share(1 - stray))


def names(c: SectionCandidates) -> FeatureGroup:
    s, boxed = c.spans, np.zeros((c.columns.end + 1, len(c.roles)))
    for lines, column in c.boxes:
        boxed[lines.start : lines.stop, column] = 1
    if c.boxes:
        yield pro("class_or_id", s.share(boxed), "class or id")
        yield con("another_concepts_class_or_id", s.share(boxed.max(1, keepdims=True) - boxed))
    mentions = c.lines_with([[role.concept] for role in c.roles])
    mentions[c.openers.line[c.openers.headed]] = 0
    yield pro("share_of_instances_in_its_text", s.share(mentions))
    yield pro("instances_in_its_text", np.minimum(s.total(mentions), 2) / 2)


def items(c: SectionCandidates) -> FeatureGroup:
    if not any(role.items for role in c.roles):
        return
    s, listed = c.spans, np.zeros((c.columns.end + 1, len(c.roles)))
    exact = np.zeros((len(s.first), len(c.roles)))
    for found in c.lists:
        first, last = c.columns.next_content[[found.lines.start, found.lines.stop]]
        exact[(s.first == first) & (s.last == last), c.index[found.concept]] = found.score / 4
        listed[first:last, c.index[found.concept]] = 1
    yield pro("its_items", exact > 0, "its items")
    yield pro("convincing_items", exact)
    yield con("listed_elsewhere", (exact == 0) * exact.any(0))
    yield con("holds_another_list", s.total(listed.max(1, keepdims=True) - listed) > 0)


def records(c: SectionCandidates) -> FeatureGroup:
    if not any(role.record for role in c.roles):
        return
    s, terse = c.spans, 1 - c.columns.prose
    marked = c.lines_with([role.record for role in c.roles]) * terse[:, None]
    own = s.total(marked * (marked.sum(1, keepdims=True) == 1))
    fields, unnamed = own.sum(1, keepdims=True), c.unnamed[s.opener, None]
    dated = np.minimum(own, s.total(c.columns.dated * terse)[:, None])
    yield pro("fields_of_its_records", own / (fields + 1))
    yield pro("its_records", own / (fields + 1) * unnamed, "its records")
    yield pro("dated_records", dated.clip(0, 2) / 2)
    yield pro("its_dated_records", np.log1p(dated) * unnamed * c.missing, "its records")
    yield con("fields_of_other_records", (fields - own) / (fields + 1))
    near = np.maximum(marked, np.roll(marked, -1, 0))
    yield con("ends_at_a_record", near[s.last] * (c.by_line(c.best_fit)[s.last, None] < 0.5))
    yield either("opens_at_a_record", near[s.first] * unnamed)

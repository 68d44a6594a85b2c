"""Cues in the text under a heading: its form, and what the topic says that it holds."""

import numpy as np

from .context import Clues
from .feature import Measures, con, either, habit, pro


def form(c: Clues) -> Measures:
    s, rows = c.spans, c.rows
    words = s.total(rows.words)
    yield con("empty", words == 0)
    yield con("short", (words < 6) & ~c.openers.run_in[s.opener])
    yield habit("long, and unnamed", np.log1p(words) / 3 * c.unnamed[s.opener])
    for name, values in {
        "links": rows.link,
        "hidden text": rows.hidden,
        "the footer": rows.footer,
        "repeated text": rows.repeat,
    }.items():
        yield con(f"share of {name}", s.share(values))
    for name, values in {
        "prose": rows.prose,
        "labels": rows.label,
        "dates": rows.dated,
        "addresses": rows.address,
        "code": rows.code,
    }.items():
        yield habit(f"share of {name}", s.share(values))
    yield either("share of list items", s.share(rows.bullet))
    named = c.fit[s.opener] * np.log1p(s.total(rows.words * rows.bullet) + words / 3)[:, None]
    yield pro("the fullest of its name", (named / (named.max(0) + 1)) ** 3)
    yield habit("holds prose", np.minimum(s.total(rows.prose), 1))
    yield habit("holds addresses", np.minimum(s.total(rows.address), 2) / 2)


def evenness(c: Clues) -> Measures:
    s, rows, numbers = c.spans, c.rows, np.arange(c.rows.end + 1)
    new = (rows.last_alike < numbers - 8) * rows.content
    stray = new * (rows.run_end == numbers + 1)
    yield habit("mixes markups", np.log1p(s.total(new)))
    yield con("holds stray lines", np.log1p(s.total(stray)))
    yield pro("runs of like lines", s.share(1 - stray))


def names(c: Clues) -> Measures:
    s, boxed = c.spans, np.zeros((c.rows.end + 1, len(c.roles)))
    for lines, column in c.boxes:
        boxed[lines.start : lines.stop, column] = 1
    if c.boxes:
        yield pro("class or id", s.share(boxed))
        yield con("another concept's class or id", s.share(boxed.max(1, keepdims=True) - boxed))
    mentions = c.lines_with([[role.concept] for role in c.roles])
    mentions[c.openers.line[c.openers.headed]] = 0
    yield pro("share of instances in its text", s.share(mentions))
    yield pro("instances in its text", np.minimum(s.total(mentions), 2) / 2)


def items(c: Clues) -> Measures:
    if not any(role.items for role in c.roles):
        return
    s, listed = c.spans, np.zeros((c.rows.end + 1, len(c.roles)))
    exact = np.zeros((len(s.first), len(c.roles)))
    for found in c.lists:
        first, last = c.rows.next_content[[found.lines.start, found.lines.stop]]
        exact[(s.first == first) & (s.last == last), c.index[found.concept]] = found.score / 4
        listed[first:last, c.index[found.concept]] = 1
    yield pro("its items", exact > 0)
    yield pro("convincing items", exact)
    yield con("listed elsewhere", (exact == 0) * exact.any(0))
    yield con("holds another list", s.total(listed.max(1, keepdims=True) - listed) > 0)


def records(c: Clues) -> Measures:
    if not any(role.record for role in c.roles):
        return
    s, terse = c.spans, 1 - c.rows.prose
    cued = c.lines_with([role.record for role in c.roles]) * terse[:, None]
    own = s.total(cued * (cued.sum(1, keepdims=True) == 1))
    fields, unnamed = own.sum(1, keepdims=True), c.unnamed[s.opener, None]
    dated = np.minimum(own, s.total(c.rows.dated * terse)[:, None])
    yield pro("fields of its records", own / (fields + 1))
    yield pro("its records", own / (fields + 1) * unnamed)
    yield pro("dated records", dated.clip(0, 2) / 2)
    yield pro("its dated records", np.log1p(dated) * unnamed * c.missing)
    yield con("fields of other records", (fields - own) / (fields + 1))
    near = np.maximum(cued, np.roll(cued, -1, 0))
    yield con("ends at a record", near[s.last] * (c.by_line(c.best_fit)[s.last, None] < 0.5))
    yield either("opens at a record", near[s.first] * unnamed)

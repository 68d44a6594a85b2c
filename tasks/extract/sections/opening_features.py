"""Cues that a section opens at a line: its wording, its look among its peers, and its place."""

import numpy as np

from .context import NAMED, Clues
from .feature import Measure, Measures, con, either, habit, pro
from .naming import LIKENESSES


def wording(c: Clues) -> Measures:
    """Each likeness counts for all fainter ones too, so a nearer one never weighs less."""
    for likeness, share in zip(LIKENESSES, np.cumsum(c.wording, 0).clip(0, 1), strict=True):
        yield pro(f"share of the heading: {likeness} or nearer", share)
        yield pro(f"a word of the heading: {likeness} or nearer", share > 0)
    yield pro("leads the heading", c.leading * (c.fit >= 0.2))
    yield con("the heading names another concept", c.best_fit[:, None] * (1 - c.leading))
    yield either("the heading names nothing", (c.best_fit == 0) & c.openers.headed)
    long = np.array([text.count(" ") > 2 for text in c.openers.texts])
    yield pro("a long instance", (c.wording[0] == 1) * long[:, None])
    hits, headings = c.page.mentions.lines, zip(c.openers.line, c.openers.texts, strict=True)
    field = [
        any(hit.concept not in c.index and hit.start < len(text) for hit in hits[number])
        for number, text in headings
    ]
    yield con("the heading holds a field", c.fit * np.array(field)[:, None])


def rivals(c: Clues) -> Measures:
    yield pro("the best heading for the concept", (c.fit >= c.fit.max(0)) * c.fit)
    others = np.maximum((c.fit >= 0.5).sum(0) - 1, 0)
    yield con("other headings name the concept", c.fit * np.log1p(others))
    level = np.where(c.openers.level > 0, c.openers.level, 7)[:, None]
    highest = np.where(c.fit >= 0.9, level, 7).min(0)
    yield con("a higher heading element names the concept", c.fit * (level > highest) * (level < 7))
    yield pro("no heading names the concept", (c.fit == 0) * c.missing)


def look(c: Clues) -> Measures:
    o, rows = c.openers, c.rows
    element = o.headed & (o.level > 0)
    yield either("a heading", o.headed)
    yield either("no heading", ~o.headed)
    yield pro("a heading element", element)
    yield con("hidden", rows.hidden[o.line])
    yield con("in the footer", rows.footer[o.line])
    yield con("one of a series", o.in_series)
    yield con("a heading with a date", o.headed * rows.dated[o.line])
    for measure in (
        pro("in the header tree", o.in_tree),
        pro("set apart", o.headed * rows.apart[o.line]),
        con("a plain line", o.headed & ~(o.in_tree | element | o.marked)),
        con("a run-in label", o.run_in),
        con("a link", (o.headed & ~element) * rows.link[o.line]),
        con("a list item", o.headed * rows.bullet[o.line]),
        con("a long heading", np.log1p([text.count(" ") for text in o.texts])),
        either("the title", o.line == c.title),
    ):
        yield from _also_named(c, measure)
    for name, values in (
        ("a list", rows.bullet),
        ("prose", rows.prose),
        ("an address", rows.address),
    ):
        yield habit(f"starts with {name}", ~o.headed * values[o.line])


def peers(c: Clues) -> Measures:
    """One author's section headings look alike, so the look that names most concepts rules."""
    o, naming = c.openers, c.fit * c.leading * (c.fit >= NAMED)
    own = naming.max(1)
    for name, ids in ("look", o.look), ("markup", o.kin):
        best = np.zeros((ids.max() + 1, len(c.roles)))
        np.maximum.at(best, ids, naming)
        concepts, size = best.sum(1)[ids], np.bincount(ids)[ids]
        for measure in (
            pro(f"its {name} names other concepts", np.log1p((concepts - own).clip(0))),
            pro(f"its {name} mostly names concepts", (np.bincount(ids, own)[ids] - own) / size),
            pro(f"its {name} is the ruling one", concepts / max(concepts.max(), 1)),
        ):
            yield from _also_named(c, measure)
    yield con("its look is common", np.log(np.bincount(o.look)[o.look]) * o.headed)


def ancestors(c: Clues) -> Measures:
    parents = c.openers.parents(c.title)
    named = np.vstack([c.fit * c.leading, np.zeros(len(c.roles))])
    for opener, parent in enumerate(parents.tolist()):
        if parent >= 0:
            np.maximum(named[opener], 0.8 * named[parent], out=named[opener])
    above = named[parents]
    other = above.max(1, keepdims=True) - above
    yield pro("under a heading of the concept", above)
    yield con("under a heading of another concept", other)
    yield con("under a heading of another concept, named", other * c.fit)
    alone = (
        (c.wording[0] == 1)
        * ((c.fit >= 0.5).sum(0) == 1)
        * (c.openers.in_tree & c.openers.marked & ~c.openers.run_in)[:, None]
    )
    yield pro("just the name of a missing section", alone * (c.openers.level == 0)[:, None] * other)
    element = (c.openers.level > 0)[:, None]
    yield con("a heading element under one of another concept", other * c.fit * element)
    # 'Aims and contents' gathers two sections, where 'Abstract' is one.
    whole = np.append((c.wording[0] == 1).any(1), False)[parents, None]
    yield con("under a heading that is just another concept's name", whole * other * c.fit)
    yield habit("under no heading", parents < 0)


def neighbours(c: Clues) -> Measures:
    o, named = c.openers, np.vstack([c.fit * c.leading, np.zeros(len(c.roles))])
    before = np.arange(len(o.line)) - 1
    straight = (c.rows.next_content[o.body[before]] == o.line) & (before >= 0)
    yield from _also_named(
        c, con("straight after a section's heading", straight * named[before].max(1))
    )
    latest = np.maximum.accumulate(np.where(named[before].max(1) >= NAMED, before, -1))
    last, unnamed = named[latest], c.unnamed[:, None]
    yield habit("after a heading of the concept", last * unnamed)
    yield pro("after a heading of the concept, on a bare page", last * unnamed * c.rows.bareness)
    yield habit("before all named headings", (latest < 0) & c.unnamed)
    follows = np.pad(last, ((0, 0), (1, 0)))[:, :-1]
    yield pro("missing, and next in the topic", follows * c.missing)
    lone = c.missing / max(c.missing.sum(), 1)
    yield pro("missing, after a named heading", last.max(1, keepdims=True) * unnamed * lone)
    opening = [role.opening for role in c.roles]
    yield habit("names an opening section", c.fit[:, opening].max(1, initial=0))


def position(c: Clues) -> Measures:
    line, rows = c.openers.line, c.rows
    words = np.cumsum(rows.words)
    top = (line == rows.next_content[0]) | (line == c.title)
    under = line == rows.next_content[c.title + 1]
    yield habit("far down the page", words[line] / words[-1])
    yield either("before the title", line < c.title)
    yield either("opens the page", top)
    yield either("under the title", under)
    yield either(
        "at the top of a bare page, and missing", np.outer(top | under, c.missing) * c.rows.bareness
    )
    yield either("at the top of a bare page", (top | under) * c.rows.bareness)
    o = c.openers
    naming = np.bincount(o.kin, (c.fit * c.leading).max(1) >= NAMED)[o.kin] > 0
    peer = naming & o.headed & c.unnamed & (line != c.title)
    yield con(
        "at the top of a bare page, and like the named headings",
        (top | under) * peer * c.rows.bareness,
    )


def _also_named(c: Clues, measure: Measure) -> Measures:
    """A cue may matter more, or less, for the concept that the heading names."""
    yield measure
    yield Measure(f"{measure.name}, named", measure.values[:, None] * c.fit, measure.sign)

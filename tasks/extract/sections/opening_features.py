"""Features of the line that opens a span: its wording, its look among its peers, and its place."""

import numpy as np

from .candidates import NAMED, SectionCandidates
from .feature import Feature, FeatureGroup, con, either, per_trait, pro
from .naming import MATCH_KINDS

_AT_THE_TOP = "opens the page"


def wording(c: SectionCandidates) -> FeatureGroup:
    """Each kind of match counts for all fainter ones too, so a nearer one never weighs less."""
    for kind, share in zip(MATCH_KINDS, np.cumsum(c.wording, 0).clip(0, 1), strict=True):
        yield pro(f"share_of_the_heading_{kind}_or_nearer", share)
        yield pro(f"a_word_of_the_heading_{kind}_or_nearer", share > 0)
    yield pro("leads_the_heading", c.leading * (c.fit >= 0.2))
    yield con("the_heading_names_another_concept", c.best_fit[:, None] * (1 - c.leading))
    yield either("the_heading_names_nothing", (c.best_fit == 0) & c.openers.headed)
    long = np.array([text.count(" ") > 2 for text in c.openers.texts])
    yield pro("a_long_instance", (c.wording[0] == 1) * long[:, None])
    hits, headings = c.page.mentions.lines, zip(c.openers.line, c.openers.texts, strict=True)
    field = [
        any(hit.concept not in c.index and hit.start < len(text) for hit in hits[number])
        for number, text in headings
    ]
    yield con("the_heading_holds_a_field", c.fit * np.array(field)[:, None])


def rivals(c: SectionCandidates) -> FeatureGroup:
    yield pro("the_best_heading_for_the_concept", (c.fit >= c.fit.max(0)) * c.fit)
    others = np.maximum((c.fit >= 0.5).sum(0) - 1, 0)
    yield con("other_headings_name_the_concept", c.fit * np.log1p(others))
    level = np.where(c.openers.level > 0, c.openers.level, 7)[:, None]
    highest = np.where(c.fit >= 0.9, level, 7).min(0)
    yield con("a_higher_heading_element_names_the_concept", c.fit * (level > highest) * (level < 7))
    yield pro("no_heading_names_the_concept", (c.fit == 0) * c.missing)


def look(c: SectionCandidates) -> FeatureGroup:
    o, columns = c.openers, c.columns
    element = o.headed & (o.level > 0)
    yield either("a_heading", o.headed)
    yield either("no_heading", ~o.headed)
    yield pro("a_heading_element", element)
    yield con("hidden", columns.hidden[o.line])
    yield con("in_the_footer", columns.footer[o.line])
    yield con("one_of_a_series", o.in_series)
    yield con("a_heading_with_a_date", o.headed * columns.dated[o.line])
    for feature in (
        pro("in_the_header_tree", o.in_tree),
        pro("set_apart", o.headed * columns.apart[o.line]),
        con("a_plain_line", o.headed & ~(o.in_tree | element | o.marked)),
        con("a_run_in_label", o.run_in),
        con("a_link", (o.headed & ~element) * columns.link[o.line]),
        con("a_list_item", o.headed * columns.bullet[o.line]),
        con("a_long_heading", np.log1p([text.count(" ") for text in o.texts])),
        either("the_title", o.line == c.title),
    ):
        yield from _also_named(c, feature)
    for name, values in (
        ("a_list", columns.bullet),
        ("prose", columns.prose),
        ("an_address", columns.address),
    ):
        yield per_trait(f"starts_with_{name}", ~o.headed * values[o.line])


def peers(c: SectionCandidates) -> FeatureGroup:
    """One author's section headings look alike, so the look that names most concepts rules."""
    o, naming = c.openers, c.fit * c.leading * (c.fit >= NAMED)
    own = naming.max(1)
    for name, ids in ("look", o.look), ("markup", o.kin):
        best = np.zeros((ids.max() + 1, len(c.roles)))
        np.maximum.at(best, ids, naming)
        concepts, size = best.sum(1)[ids], np.bincount(ids)[ids]
        for feature in (
            pro(f"its_{name}_names_other_concepts", np.log1p((concepts - own).clip(0))),
            pro(f"its_{name}_mostly_names_concepts", (np.bincount(ids, own)[ids] - own) / size),
            pro(f"its_{name}_is_the_ruling_one", concepts / max(concepts.max(), 1)),
        ):
            yield from _also_named(c, feature)
    yield con("its_look_is_common", np.log(np.bincount(o.look)[o.look]) * o.headed)


def ancestors(c: SectionCandidates) -> FeatureGroup:
    parents = c.openers.parents(c.title)
    named = np.vstack([c.fit * c.leading, np.zeros(len(c.roles))])
    for opener, parent in enumerate(parents.tolist()):
        if parent >= 0:
            np.maximum(named[opener], 0.8 * named[parent], out=named[opener])
    above = named[parents]
    other = above.max(1, keepdims=True) - above
    yield pro("under_a_heading_of_the_concept", above)
    yield con("under_a_heading_of_another_concept", other)
    yield con("under_a_heading_of_another_concept_named", other * c.fit)
    alone = (
        (c.wording[0] == 1)
        * ((c.fit >= 0.5).sum(0) == 1)
        * (c.openers.in_tree & c.openers.marked & ~c.openers.run_in)[:, None]
    )
    yield pro("just_the_name_of_a_missing_section", alone * (c.openers.level == 0)[:, None] * other)
    element = (c.openers.level > 0)[:, None]
    yield con("a_heading_element_under_one_of_another_concept", other * c.fit * element)
    # 'Aims and contents' gathers two sections, where 'Abstract' is one.
    whole = np.append((c.wording[0] == 1).any(1), False)[parents, None]
    yield con("under_a_heading_that_is_just_another_concepts_name", whole * other * c.fit)
    yield per_trait("under_no_heading", parents < 0)


def neighbours(c: SectionCandidates) -> FeatureGroup:
    o, named = c.openers, np.vstack([c.fit * c.leading, np.zeros(len(c.roles))])
    before = np.arange(len(o.line)) - 1
    straight = (c.columns.next_content[o.body[before]] == o.line) & (before >= 0)
    yield from _also_named(
        c, con("straight_after_a_sections_heading", straight * named[before].max(1))
    )
    latest = np.maximum.accumulate(np.where(named[before].max(1) >= NAMED, before, -1))
    last, unnamed = named[latest], c.unnamed[:, None]
    yield per_trait("after_a_heading_of_the_concept", last * unnamed)
    yield pro("after_a_heading_of_the_concept_on_a_bare_page", last * unnamed * c.columns.bareness)
    yield per_trait("before_all_named_headings", (latest < 0) & c.unnamed)
    follows = np.pad(last, ((0, 0), (1, 0)))[:, :-1]
    yield pro("missing_and_next_in_the_topic", follows * c.missing)
    lone = c.missing / max(c.missing.sum(), 1)
    yield pro("missing_after_a_named_heading", last.max(1, keepdims=True) * unnamed * lone)
    opening = [role.opening for role in c.roles]
    yield per_trait("names_an_opening_section", c.fit[:, opening].max(1, initial=0))


def position(c: SectionCandidates) -> FeatureGroup:
    line, columns = c.openers.line, c.columns
    words = np.cumsum(columns.words)
    top = (line == columns.next_content[0]) | (line == c.title)
    under = line == columns.next_content[c.title + 1]
    yield per_trait("far_down_the_page", words[line] / words[-1])
    yield either("before_the_title", line < c.title)
    yield either("opens_the_page", top, _AT_THE_TOP)
    yield either("under_the_title", under)
    yield either(
        "at_the_top_of_a_bare_page_and_missing",
        np.outer(top | under, c.missing) * c.columns.bareness,
        _AT_THE_TOP,
    )
    yield either("at_the_top_of_a_bare_page", (top | under) * c.columns.bareness, _AT_THE_TOP)
    o = c.openers
    naming = np.bincount(o.kin, (c.fit * c.leading).max(1) >= NAMED)[o.kin] > 0
    peer = naming & o.headed & c.unnamed & (line != c.title)
    yield con(
        "at_the_top_of_a_bare_page_and_like_the_named_headings",
        (top | under) * peer * c.columns.bareness,
        _AT_THE_TOP,
    )


def _also_named(c: SectionCandidates, feature: Feature) -> FeatureGroup:
    """A feature may matter more, or less, for the concept that the heading names."""
    yield feature
    yield Feature(f"{feature.id}_named", feature.values[:, None] * c.fit, feature.sign)

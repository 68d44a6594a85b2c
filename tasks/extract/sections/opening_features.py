"""Features of the line that opens a span: its wording, its look among its peers, and its place."""

import numpy as np

from ..columns import numbered
from .candidates import NAMED, SectionCandidates
from .feature import Feature, FeatureGroup, con, either, per_trait, pro
from .naming import MATCH_KINDS


def wording(c: SectionCandidates) -> FeatureGroup:
    """Each kind of match counts for all fainter ones too, so a nearer one never weighs less."""
    shares = dict(zip(MATCH_KINDS, c.wording.cumsum(0).clip(0, 1), strict=True))
    for kind in "instance", "stem", "prefix", "part":
        yield pro(f"share_of_the_heading_{kind}_or_nearer", shares[kind])
    for kind in "spelling", "prefix", "part":
        yield pro(f"a_word_of_the_heading_{kind}_or_nearer", shares[kind] > 0)
    yield pro("named_outright", c.outright)
    yield pro("leads_the_heading", c.leading * (c.fit >= 0.2))
    yield con("the_heading_names_another_concept", c.best_fit[:, None] * (1 - c.leading))
    yield either("the_heading_names_nothing", (c.best_fit == 0) & c.openers.headed)


def rivals(c: SectionCandidates) -> FeatureGroup:
    """Headings of one markup may all name one concept, as the versions of a changelog do. Others
    compete: a blog talks of its ingredients before it lists them."""
    o, naming = c.openers, (c.fit >= 0.5) & ~c.labels_a_value[:, None]
    yield pro("the_best_heading_for_the_concept", (c.fit >= c.fit.max(0)) * c.fit)
    akin = c.among(o.kin, naming)
    yield con("other_headings_name_the_concept", c.fit * np.log1p(naming.sum(0) - akin))
    yield either("its_peers_name_the_concept", c.fit * (akin > 1))
    same = c.among(numbered(text.lower() for text in o.texts), naming)
    yield con("another_heading_says_the_same", c.fit * (same > 1))
    later = naming[::-1].cumsum(0)[::-1] - naming
    yield either("a_later_heading_names_the_concept", c.fit * (later > 0) * (akin < 3))
    level = np.where(o.level > 0, o.level, 7)[:, None]
    highest = np.where(c.fit >= 0.9, level, 7).min(0)
    yield con("a_higher_heading_element_names_the_concept", c.fit * (level > highest) * (level < 7))
    yield pro("no_heading_names_the_concept", (c.fit == 0) * c.missing)
    yield pro("no_heading_names_it_but_some_name_others", (c.fit == 0) * c.missing * c.topicality)
    yield con("unnamed_on_a_page_that_names_no_section", c.unnamed * (1 - c.topicality))


def look(c: SectionCandidates) -> FeatureGroup:
    o, columns = c.openers, c.columns
    element = o.headed & (o.level > 0)
    yield either("a_heading", o.headed)
    yield either("no_heading", ~o.headed)
    yield pro("a_heading_element", element)
    yield con("labels_a_value", c.labels_a_value)
    yield con("hidden", columns.hidden[o.line])
    yield pro("starts_a_series", o.starts_series)
    yield con("continues_a_series", o.continues_series)
    yield con("a_link", (o.headed & ~element) * columns.link[o.line])
    yield _named(c, pro("in_the_header_tree", o.in_tree))
    yield _named(c, pro("set_apart", o.headed * columns.apart[o.line]))
    words = np.log1p([text.count(" ") for text in o.texts])
    for feature in (
        con("a_plain_line", o.headed & ~(o.in_tree | element | o.marked)),
        con("a_run_in_label", o.run_in),
        con("a_list_item", o.headed * columns.bullet[o.line]),
        con("a_long_heading", words),
        either("the_title", o.line == c.title),
    ):
        yield from (feature, _named(c, feature))
    yield per_trait("starts_with_prose", ~o.headed * columns.prose[o.line])


def peers(c: SectionCandidates) -> FeatureGroup:
    """One author's section headings look alike, so the look that names most concepts rules."""
    o, own = c.openers, c.best_fit * ~c.unnamed
    for name, ids in ("look", o.look), ("markup", o.kin):
        concepts, size = c.concepts_named(ids), np.bincount(ids)[ids]
        for feature in (
            pro(f"its_{name}_names_other_concepts", np.log1p((concepts - own).clip(0))),
            pro(f"its_{name}_mostly_names_concepts", (np.bincount(ids, own)[ids] - own) / size),
            pro(f"its_{name}_is_the_ruling_one", concepts / max(concepts.max(), 1)),
        ):
            yield from (feature, _named(c, feature))
    common = np.log1p(np.bincount(o.look, 1 - own)[o.look] - (1 - own)) * o.headed
    yield con("its_look_is_common", common)
    yield _named(c, either("its_look_is_common", common))


def ancestors(c: SectionCandidates) -> FeatureGroup:
    o, parents = c.openers, c.openers.parents(c.title)
    named = np.vstack([c.named, np.zeros(len(c.roles))])
    for opener, parent in enumerate(parents.tolist()):
        if parent >= 0:
            np.maximum(named[opener], 0.8 * named[parent], out=named[opener])
    above = named[parents]
    other = above.max(1, keepdims=True) - above
    yield pro("under_a_heading_of_the_concept", above)
    yield con("under_a_heading_of_another_concept", other)
    yield con("under_a_heading_of_another_concept_named", other * c.fit)
    # An author who forgets to mark a heading as one still makes it bold.
    unmarked = o.in_tree & o.marked & ~o.run_in & (o.level == 0)
    alone = c.outright * ((c.fit >= 0.5).sum(0) == 1) * unmarked[:, None]
    yield pro("just_the_name_of_a_missing_section", alone * other)
    element = (o.level > 0)[:, None]
    yield con("a_heading_element_under_one_of_another_concept", other * c.fit * element)
    # 'The course in detail' gathers the sections, where 'Abstract' is one among its peers.
    concepts = c.concepts_named(o.kin)
    gathered = (concepts - concepts[parents]).clip(0, 2)[:, None]
    yield pro("its_markup_names_more_concepts_than_that_above", other * c.fit * gathered)
    yield per_trait("under_no_heading", parents < 0)


def neighbours(c: SectionCandidates) -> FeatureGroup:
    named = np.vstack([c.named, np.zeros(len(c.roles))])
    before = np.arange(len(c.openers.line)) - 1
    latest = np.maximum.accumulate(np.where(named[before].max(1) >= NAMED, before, -1))
    last = named[latest]
    yield per_trait("before_all_named_headings", (latest < 0) & c.unnamed)
    follows = np.zeros_like(last)
    follows[:, 1:] = last[:, :-1]
    yield pro("missing_and_next_in_the_topic", follows * c.missing)
    numbered = c.columns.numbered[c.openers.body]
    yield pro("a_numbered_list_missing_and_next", follows * c.missing * numbered[:, None])


def position(c: SectionCandidates) -> FeatureGroup:
    """These matter only for a concept that the topic expects at the top."""
    line, columns = c.openers.line, c.columns
    top = (line == columns.next_content[0]) | (line == c.title)
    under = line == columns.next_content[c.title + 1]
    yield per_trait("opens_the_page", top, "opens the page")
    yield per_trait("under_the_title", under, "opens the page")
    yield per_trait("far_down_the_page", (words := columns.words.cumsum())[line] / words[-1])


def _named(c: SectionCandidates, feature: Feature) -> Feature:
    """A feature may matter more, or less, for the concept that the heading names."""
    return Feature(f"{feature.id}_named", feature.values[:, None] * c.fit, feature.sign)

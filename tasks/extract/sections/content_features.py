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
    yield con("share_of_links", s.share(columns.link))
    yield con("share_of_hidden_text", s.share(columns.hidden))
    yield con("share_of_the_footer", s.share(columns.footer))
    yield con("share_of_repeated_text", s.share(columns.repeat))
    yield either("share_of_list_items", s.share(columns.bullet))
    yield per_trait("share_of_prose", prose := s.share(columns.prose))
    starts = columns.next_content[[0, c.title + 1]]
    top = (s.first == starts[0]) | (s.first == c.title) | (s.first == starts[1])
    leads = top * c.unnamed[s.opener] * c.topicality * np.sqrt(prose)
    yield per_trait("prose_opens_a_page_of_the_topic", leads, "opens the page")
    yield per_trait(
        "prose_opens_a_bare_page_of_the_topic", leads * columns.bareness, "opens the page"
    )
    yield per_trait(
        "prose_from_the_top_of_the_topic", leads * (s.first == starts[0]), "opens the page"
    )
    yield con(
        "prose_where_others_list",
        (c.fit[s.opener] >= 0.5) * prose[:, None] * ((c.fit >= 0.5).sum(0) > 1),
    )
    yield per_trait("share_of_dates", s.share(columns.dated))
    yield per_trait("holds_prose", np.minimum(s.total(columns.prose), 1))
    yield per_trait("holds_addresses", np.minimum(s.total(columns.address), 2) / 2)
    # Text past the next heading of its rank makes a section no fuller.
    sums = np.append(0, np.cumsum(columns.words * (columns.bullet + 1 / 3)))
    own = sums[np.minimum(s.last, c.openers.until[s.opener])] - sums[s.body]
    named = c.fit[s.opener] * np.log1p(own)[:, None]
    yield pro("the_fullest_of_its_name", (named / (named.max(0) + 1)) ** 3)


def names(c: SectionCandidates) -> FeatureGroup:
    s = c.spans
    if c.boxes:
        boxed = np.zeros((c.columns.end + 1, len(c.roles)))
        for lines, column in c.boxes:
            boxed[lines.start : lines.stop, column] = 1
        yield pro("class_or_id", s.share(boxed), "class or id")
    mentions = c.lines_with([[role.concept] for role in c.roles])
    mentions[c.openers.line[c.openers.headed]] = 0
    yield pro("instances_in_its_text", np.minimum(s.total(mentions), 2) / 2)


def items(c: SectionCandidates) -> FeatureGroup:
    """A page has one list of a concept, unless it goes on with new items in the same markup."""
    if not any(c.lists):
        return
    s, shape = c.spans, (len(c.spans.first), len(c.roles))
    probability, rank, goes_on, echoes, is_list = np.zeros((5, *shape))
    in_best = np.zeros((c.columns.end + 1, len(c.roles)))
    best_probability = np.zeros(len(c.roles))
    for column, lists in enumerate(c.lists):
        for one in reversed(lists):
            best = lists[0]
            first, last = c.columns.next_content[[one.lines.start, one.lines.stop]]
            at = (s.first == first) & (s.last == last), column
            is_list[at] = 1
            probability[at] = best_probability[column] = 1 / (1 + np.exp(-one.log_odds))
            rank[at] = np.exp(one.log_odds - best.log_odds)
            apart = one.lines.start >= best.lines.stop or one.lines.stop <= best.lines.start
            texts = [
                {c.page.document.lines[u.lines[-1]].text for u in x.items} for x in (one, best)
            ]
            echoes[at] = apart * len(texts[0] & texts[1]) / len(texts[0])
            near = max(one.lines.start - best.lines.stop, best.lines.start - one.lines.stop) < 4
            alike = (one.markup and one.markup == best.markup) or (
                near and one.items[0].markup == best.items[0].markup
            )
            goes_on[at] = bool(apart and alike) * (1 - echoes[at]) * probability[at]
            if one is best:
                in_best[first:last, column] = 1
    shares = s.share(in_best)
    yield pro("a_list_of_its_items", is_list, "its items")
    yield pro("its_items", probability, "its items")
    yield pro("its_likeliest_list", (rank == 1) * np.sqrt(probability), "its items")
    yield pro("nearly_its_likeliest_list", rank, "its items")
    yield pro("its_list_goes_on", goes_on, "its items")
    yield con("repeats_its_list", echoes)
    yield pro("share_of_its_likeliest_list", shares * best_probability, "its items")
    yield con("listed_elsewhere", (1 - shares) * best_probability * (goes_on == 0))
    others = shares * best_probability
    yield con("holds_another_list", others.sum(1, keepdims=True) - others)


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
    near = marked.copy()
    np.maximum(marked[:-1], marked[1:], out=near[:-1])
    yield con("ends_at_a_record", near[s.last] * (c.by_line(c.best_fit)[s.last, None] < 0.5))
    yield either("opens_at_a_record", near[s.first] * unnamed)

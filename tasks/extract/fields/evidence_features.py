"""The features that tie a candidate to its concept: labels, mentions, markup and statements."""

import re
from collections import Counter
from math import log, log1p

from ....config.parts import AMOUNTS, Role
from ...layout.model import Line, TextRange
from ...text.amounts import first_amount
from ...text.values import machine_attributes
from ...text.words import fold, lemmas, stop_words
from ..candidate import Candidate
from ..linear import Features, Measured, collected
from ..mention import Fit, Mention
from .context import Context
from .forms import form_features
from .generate import LEAD
from .labels import Label

LEADS = ("lead_in", "opening_word", "word_before_its_form", "subject_of_its_clause")
LABELLED = frozenset(["label", "column_header_names_it", *LEADS])
FORMED = frozenset(["pattern", "type", "amount"])

_SHOWING = FORMED | {"instance"}
_NAMING = frozenset(["pattern", "instance", "class_name", "class_label", "class_around_it"])
_STRENGTH = ("classifier", "instance", "amount", "type", "pattern")
_WITHIN_A_WORD = re.compile(r"(?<=\d)\.?\d|(?<=[a-z])[a-z]")
_WORD = re.compile(r"\w+")


def measure(c: Context, role: Role, one: Candidate) -> None:
    """Add these features to a candidate in the text, and note what they rest on."""
    line = c.lines[one.at.line]
    end = one.at.end if one.at.line == one.at.last_line else len(line.text)
    one.features |= collected(
        _labels(c, one, line, end),
        _mentions(c, role, one, end),
        _of_other_fields(c, role, one, end),
        _markup(c, one, line, end),
    )
    one.features |= collected(_form(c, role, one))
    is_match = (
        one.mention and one.mention[:2] == one.at[1:3] and (role.type or role.extent == "match")
    )
    if is_match or line.prose or not one.features.keys().isdisjoint(LEADS):
        one.features.pop("cuts_a_token", None)  # its edges have a better reason


def _labels(c: Context, one: Candidate, line: Line, end: int) -> Measured:
    start = one.at.start
    cell = next((cell for cell in c.cells.of(one.at.line) if start < cell.end), None)
    if cell and cell.label and cell.start <= start + 2:
        yield from _label(c, one, cell.label, is_first=start <= cell.start + LEAD)
    instances = c.instances(one.concept, one.at.line)
    for label in c.mentions.labels.get(one.at.line, ()):
        if any(m.start <= label.start and label.end <= m.end for m in instances):
            continue  # 'Department of' is a part of the value
        if start <= label.start < end:
            yield "holds_its_label" if label.concept == one.concept else "holds_another_label", 1
            yield "opens_with_a_label", label.start == start
        elif label.concept == one.concept and cell and cell.start <= label.start < start:
            yield from _lead_in(c, one, line, label, opens=label.start == cell.start)


def _label(c: Context, one: Candidate, label: Label, is_first: bool) -> Measured:
    fit = c.named_by(label).get(one.concept)
    if fit is None:
        heads = 0 <= label.line != one.at.line and c.lines[label.line].level  # it may hold fields
        yield "another_fields_label" if label.is_known and not heads else "unknown_label", 1
        return
    if fit < 1 and label.is_known:
        yield "another_fields_label", 1
        return
    one.label = label.text
    if fit == 1:
        yield "column_header_names_it" if label.manner == "column" else "label", 1
        yield "label_is_its_name", lemmas(label.text) == lemmas(one.concept)
        yield "later_in_the_labelled_text", not is_first
    else:
        yield "label_among_other_words" if fit else "word_of_a_label", 1
        yield "share_of_the_label", fit
        own = (m for m in c.mentions.labels.get(label.line, ()) if m.concept == one.concept)
        yield "label_ends_in_its_own", any(0 <= label.end - m.end < 2 for m in own)
    if 0 <= label.line != one.at.line:
        line = c.lines[label.line]
        run, is_apart = line.run_at(label.start), label.manner == "apart"
        is_marked = line.face.bold or line.level or c.document.layout.in_cell(line)
        yield "label_on_another_line", 1
        yield "label_is_a_link", is_apart and bool(run.href)
        yield "label_is_a_plain_line", is_apart and not is_marked
        yield (
            "label_is_a_line_of_its_text",
            is_apart and not is_marked and line.box == c.lines[one.at.line].box,
        )
        yield "label_of_a_control", "label" in run.tags or c.document.boxes[line.box].tag == "label"
        yield "later_line_of_the_value", one.at.line > label.line + 1 and not line.position


def _lead_in(c: Context, one: Candidate, line: Line, label: Mention, opens: bool) -> Measured:
    """A label that runs on into the value. 'by' and 'published on' do so by their grammar, and
    'Publisher Elm Books' only by its place."""
    text, small = line.text, stop_words(c.document.language)
    is_near = one.at.start - label.end <= LEAD
    between = _WORD.findall(text, label.end, one.at.start) if is_near else []
    if not (is_near and small.issuperset(map(fold, between))):
        yield "label_earlier_in_its_text", 1
        return
    one.label = one.label or text[label.start : label.end]
    if c.roles.of[one.concept].type or one.text[0].isdigit():
        yield "word_before_its_form", 1
    elif between:
        yield "subject_of_its_clause", 1
        return
    else:
        yield "lead_in" if fold(one.label.split()[-1]) in small else "opening_word", 1
    yield "lead_in_within_a_text", not opens
    yield "lead_in_in_prose", line.prose


def _mentions(c: Context, role: Role, one: Candidate, end: int) -> Measured:
    start, number = one.at.start, one.at.line
    own = _unformed(c, role, number)
    token_ends = [end, *(t.end for t in c.pieces(number) if t.start < end)]
    for mention in (
        m for m in own + c.forms(role.concept, number) if start <= m.start and m.end <= end
    ):
        signs = c.signs[role.concept]
        if mention.term == role.concept and (
            role.one or signs.has_labels or not signs.has_instances
        ):
            yield ("its_own_name" if mention.kind == "instance" else mention.kind), 1
        else:  # As in the paper, the classifier's word is as good as an instance.
            yield "instance" if mention.kind == "classifier" else mention.kind, 1
        if mention.kind == "instance":
            yield "ends_in_an_instance", mention.end >= max(token_ends) - 1
            is_all = mention.end - mention.start >= len(one.text) - 1
            yield "just_an_instance", is_all and role.extent != "match"
        elif mention.kind == "pattern":
            yield "share_of_the_pattern", (mention.end - mention.start) / len(one.text)
        one.mention = max(
            filter(None, (one.mention, mention)), key=lambda m: _STRENGTH.index(m.kind)
        )


def _unformed(c: Context, role: Role, number: int) -> list[Mention]:
    found = c.mentions.lines[number]
    return [one for one in found if one.concept == role.concept and one.kind not in FORMED]


def _of_other_fields(c: Context, role: Role, one: Candidate, end: int) -> Measured:
    start, number = one.at.start, one.at.line
    held = {m[:2] for m in _unformed(c, role, number)}
    for other in c.mentions.lines[number]:
        if (
            other.concept == role.concept
            or other[:2] in held
            or not c.roles.is_field(other.concept)
            or (other.term == other.concept and c.lines[number].prose)
        ):
            continue
        if (
            other.kind == "pattern"
            and other.start <= start
            and end <= other.end
            and other[:2] != (start, end)
        ):
            yield "within_another_fields_pattern", 1
        elif start <= other.start < end and other.kind in ("instance", "pattern"):
            yield "ends_in_another_field" if other.end >= end - 1 else "holds_another_field", 1
    later = c.document.tokens[number + 1 : one.at.last_line + 1][:2]
    yield "holds_another_type", any(len(tokens) == 1 and tokens[0].type for tokens in later)
    is_match = any(form[:2] == (start, end) for form in c.forms(role.concept, number))
    typed = [t for t in c.document.tokens[number] if t.type and t.type != role.type]
    if c.lines[number].run_at(start).href:  # a title may hold a year
        typed = [
            t for t in typed if t.end - t.start > 4 and not (start < t.start < t.end < end - 1)
        ]
    if is_match:
        return
    if covered := sum(max(min(t.end, end) - max(t.start, start), 0) for t in typed):
        yield "of_another_type" if 2 * covered > len(one.text) else "holds_another_type", 1


def _markup(c: Context, one: Candidate, line: Line, end: int) -> Measured:
    """Its own element may name it, or one close around it."""
    if not (named := c.mentions.markup):
        return
    run, concept = line.run_at(one.at.start), one.concept
    fit: Fit | None = named.get(run.names, {}).get(concept)
    size = one.at.last_line + 1 - one.at.line
    yield "link_address_names_it", concept in named.get(run.href, ())
    rivals = named.get(run.names, {})
    for box in c.document.layout.around(line.box):
        extra = box.last - box.first - size
        if extra > 3:
            break
        if extra == 0:
            fit, rivals = (
                fit or named.get(box.names, {}).get(concept),
                rivals or named.get(box.names, {}),
            )
        elif extra > 0 and concept in named.get(box.names, ()):
            yield "class_around_it", 1
    if fit:
        yield f"class_{fit}", 1
    yield (
        "another_fields_class",
        concept not in rivals and not {"name", "label"}.isdisjoint(rivals.values()),
    )


def _form(c: Context, role: Role, one: Candidate) -> Measured:
    has_form = not FORMED.isdisjoint(one.features)
    yield "lacks_its_form", bool(c.signs[role.concept].patterns or role.type) and not has_form
    machine = c.document.layout.machine_values.get(one.at.line, ())
    yield "marked_up_for_machines", any(a < one.at.end and one.at.start < b for a, b, _ in machine)
    if role.type == "date":
        yield "bare_year", one.text.isdigit()
        yield "a_whole_day", sum(map(str.isdigit, one.text)) > 4 and len(one.text) > 7
        yield "time_of_day", ":" in one.text
        yield "no_day", not (machine or c.read(one.text, "date"))
    elif role.type in AMOUNTS:
        read = c.read(one.text, role.type)
        yield "no_value", "value" not in read
        yield "zero", read.get("value") == "0"
        yield "range_or_sign", "max" in read or one.text[0] in "+-" or one.text.split()[0].islower()


def can_be(c: Context, role: Role, one: Candidate) -> bool:
    """A label is never a value, nor is a text that cannot be of the field's type."""
    at, type, text = one.at, role.type, one.text
    labels = (label for label in c.cells.labels(at.line) if label.is_known)
    if at.line == at.last_line and any(n.start <= at.start and at.end <= n.end + 1 for n in labels):
        return False
    if _is_anothers(one.features) or _is_fragment(c, role, one):
        return False
    if role.extent == "match" and one.mention and len(text) > one.mention.end - one.mention.start:
        return bool(type or one.label)
    if not type or not FORMED.isdisjoint(one.features):
        return True
    if type in ("email", "url"):
        return bool(one.label) and (len(lemmas(text)) > 2 or "." in text[1:-1])
    locale, machine = c.document.layout.locale, c.document.layout.machine_values.get(at.line, ())
    if any(
        a < at.end and at.start < b and machine_attributes(v, type, locale) for a, b, v in machine
    ):
        return True
    if type in AMOUNTS and first_amount(text, type, locale):
        return True
    digits = sum(map(str.isdigit, text))
    is_meant = bool(one.label) or (type == "date" and "class_name" in one.features)
    return type != "duration" and is_meant and digits >= (4 if type == "phone" else 1)


def _is_fragment(c: Context, role: Role, one: Candidate) -> bool:
    """A link such as '(more)', or a part of a word or number, as '3.7/4' is of '3.7/4.0'."""
    if one.text[0] + one.text[-1] in ("()", "[]") and "link" in one.features:
        return True
    within = _WITHIN_A_WORD.match(c.lines[one.at.last_line].text, one.at.end)
    return within is not None and role.extent != "match" and not role.type


def is_named(one: Candidate) -> bool:
    """Whether more than its type speaks for its field."""
    return bool(one.label) or not _NAMING.isdisjoint(one.features)


def _is_anothers(features: Features) -> bool:
    """All that another field's label names, or a part of what its pattern matches."""
    fills = "another_fields_label" in features and features.get("fills_its_cell", 0) > 0.9
    is_own = not LABELLED.isdisjoint(features) or "class_name" in features
    return not is_own and (fills or "within_another_fields_pattern" in features)


def stated(c: Context, role: Role, one: Candidate) -> Measured:
    """What the page states for machines is strongest where its text agrees."""
    statements, value = c.statements(role.concept), one.value
    if value in statements:
        fit, one.statement = statements[value]
        where = "stated" if one.is_shown else "only_stated"
        yield where, 1
        yield f"{where}_in_part", "part" in fit
        yield "stated_by_its_name_in_part", fit == "name_in_part"
        yield "stated_of_something_else", one.statement.depth > 1 and one.statement.format != "meta"
        yield "stated_in_a_meta_element", one.statement.format == "meta"
        yield "stated_after_others", log1p(list(statements).index(value))
    else:
        yield "another_value_is_stated", any("part" not in fit for fit, _ in statements.values())


def among_others(c: Context, role: Role, candidates: list[Candidate]) -> None:
    """Add the features that compare the candidates for a page's one value, in reading order."""
    types = c.document.markup.types
    repeats = Counter(value for _, value in {(one.at.line, one.value) for one in candidates})
    texts = {(types[one.at.line], one.label, c.lines[one.at.line].text) for one in candidates}
    alike = Counter((type, label) for type, label, _ in texts)
    formed = [one for one in candidates if one.label or not _SHOWING.isdisjoint(one.features)]
    formed = [one for one in formed if {"hidden", "struck_out"}.isdisjoint(one.features)]
    sizes = sorted({one.features.get("size", 0) for one in formed})
    ranks = ranks_in_order([one for one in formed if one.at.line >= c.title])
    is_name = not (role.main or role.type)
    for one in candidates:
        features = {
            "said_again": log(min(repeats[one.value], 3)),
            "one_of_like_lines": log(alike[types[one.at.line], one.label]),
            "first_since_the_title": ranks.get(one.at) == 0,
            "after_others": log1p(ranks.get(one.at, 0)),
            "the_largest": len(sizes) > 1 and one.features.get("size", 0) >= sizes[-1],
            "in_the_heads_title": is_name and len(one.text) > 2 and one.text in c.head_title,
        }
        one.features |= collected(features.items())


def ranks_in_order(candidates: list[Candidate]) -> dict[TextRange, int]:
    """How many values stand before each. Candidates that overlap are one value."""
    ranks: dict[TextRange, int] = {}
    rank, reached = -1, (-1, 0)
    for at in sorted(one.at for one in candidates):
        rank += (at.line, at.start) >= reached
        ranks[at], reached = rank, max(reached, (at.line, at.end))
    return ranks


def in_company(c: Context, role: Role, one: Candidate, labelled: bool) -> Measured:
    """`labelled` says that some candidate of its field has a label."""
    yield "labelled_elsewhere", labelled and LABELLED.isdisjoint(one.features)
    yield from on_its_site(c, one)
    yield from form_features(c.site.forms.get(one.concept, {}), one.text).items()
    yield from _neighbours(c, role, one)


def on_its_site(c: Context, one: Candidate) -> Measured:
    usual = c.site.usual.get(one.concept, {})
    yield "on_every_page_of_its_site", one.at.line in c.site.constant
    yield "usual_on_its_site", usual.get(one.at, 0)


def _neighbours(c: Context, role: Role, one: Candidate) -> Measured:
    """Whether it stands beside the fields that the topic lists beside its own."""
    at, sides = one.at, 0
    for other, is_next in c.roles.neighbours(role.concept):
        lines, number = c.lines_of.get(other.concept, ()), at.line + (1 if is_next else -1)
        forms = c.forms(other.concept, at.line) if at.line in lines else []
        gaps = [form.start - at.end if is_next else at.start - form.end for form in forms]
        on_its_line = any(0 <= gap <= LEAD for gap in gaps)
        on_the_next = not forms and number in lines and bool(c.forms(other.concept, number))
        side = "before_the_next_field" if is_next else "after_the_last_field"
        yield side, on_its_line
        yield f"a_line_{side}", on_the_next
        sides += on_its_line or on_the_next
    yield "between_its_neighbours", sides == 2

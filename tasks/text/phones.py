"""Phone numbers, told from other runs of digits by the numbering plans in `phonenumbers`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations

from ...config.cldr import conventions
from ...config.language import DEFAULT, Locale, language
from .vocabulary import Vocabulary, plain, spoken

_DIGITS = range(7, 16)  # E.164 allows fifteen
_LONGEST_RUN = 60  # a longer run of numbers is a row of data

_RUN = re.compile(
    r"(?<![a-z0-9_$€£#@])(?<!\d[.,/-])(?<![a-z]/)"
    r"(?:\(?\+ ?|\()?\d(?:\)? ?[-./]? ?\(?\d){6,}+\)?(?![a-df-wyz_%@]|e(?!xt)|x(?! ?\d))"
)
_PIECE = re.compile(r"[(+\d](?:\S*\d)?(?:\)(?= ?[-./]? ?\d))?")
_PUNCTUATED = re.compile(r"\d[-./)]")
_BRACKETS = re.compile(r"[^()]*|(?:\(?\+?\d{1,4}\)?\W{0,3})?\(\+?\d{1,5}\)[^()]+")
_GROUP = re.compile(r"\d+")
_OTHER_NUMBER = re.compile(
    r"\d+\.\d+|[1-9]\d{0,2}([ .])\d{3}(?:\1\d{3})*\1000"  # decimals and thousands
    r"|\d{1,3}(?:\.\d{1,3}){3}|\d{5}-\d{3,4}|\d{3}-\d\d-\d{4}"  # IP addresses, postal codes, SSNs
    r"|\d+0 ?- ?\d+00|\(?(?:1\d|20)\d\d(?:[-/ ]+(?:1\d|20)\d\d)+"  # ranges
    r"|.*\b\d\d?[./]\d\d?[./](?:19|20)\d\d\b.*|.*\b(?:19|20)\d\d-[01]\d-[0-3]\d\b.*"  # dates
    r"|(?:[012]?\d\.[0-5]\d(?: ?[-/] ?|$))+"  # hours
    r"|[1-9]\d?(?: \d\d?)+"  # scores
)


def phones(text: str, locale: Locale) -> Iterator[tuple[int, int]]:
    """Where each phone number starts and ends."""
    text, label, reached = plain(text), None, 0
    for run in _RUN.finditer(text):
        listed = reached and text[reached : run.start()].strip() in (",", ";")
        label, reached = label if listed else _label(text, run.start(), locale.language), run.end()
        if len(run[0]) <= _LONGEST_RUN and label is not False:
            for start, end in _in_run(text, run, locale, bool(label)):
                extension = _extension(locale.language).match(text, end)
                yield start, extension.end() if extension else end


def _in_run(
    text: str, run: re.Match[str], locale: Locale, labelled: bool
) -> Iterator[tuple[int, int]]:
    """A punctuated number may stand beside others: 'NY 14853 607-555-0109'."""
    pieces = [piece.span() for piece in _PIECE.finditer(text, *run.span())]
    reached = 0
    for first, stop in sorted(combinations(range(len(pieces) + 1), 2), key=lambda p: (p[0], -p[1])):
        start, end = pieces[first][0], pieces[stop - 1][1]
        start += text[start] == "(" and text.count("(", start, end) > text.count(")", start, end)
        number, whole = text[start:end], stop - first == len(pieces)
        may_be = first >= reached and (whole or _PUNCTUATED.search(number))
        if may_be and _is_phone(number, locale, labelled and whole):
            yield start, end
            reached = stop


def _label(text: str, at: int, code: str) -> bool | None:
    """True after a word such as 'Tel.', and false after one such as 'ISBN'."""
    before = text[max(at - 30, 0) : at].rstrip(" .:#")
    found = _labels(code).ending(before, len(before))
    return found[1] if found else None


@cache
def _labels(code: str) -> Vocabulary[bool]:
    return Vocabulary(
        (word, is_phone)
        for each in map(language, spoken(code))
        for is_phone, words in ((True, each.phone), (False, each.identifiers))
        for word in words
    )


@cache
def _extension(code: str) -> re.Pattern[str]:
    word = Vocabulary.of(code, "extension").pattern
    digits = rf"(?:{word}[.:]?|#) ?\d{{1,6}}(?![\w/]|[-.]\d)"
    return re.compile(rf" ?\({digits}\)|,? ?{digits}")


@lru_cache(maxsize=1 << 12)
def _is_phone(number: str, locale: Locale, labelled: bool) -> bool:
    """A number with its country's prefix needs only a known country. Without, it must be valid
    where the language is spoken, or be grouped as numbers are there."""
    groups = [len(group) for group in _GROUP.findall(number)]
    if sum(groups) not in _DIGITS or not _BRACKETS.fullmatch(number):
        return False
    if labelled:
        return True
    area_code = conventions(locale).date_order == "dMy" and re.fullmatch(r"0\d{4}-\d+", number)
    if _OTHER_NUMBER.fullmatch(number) and not area_code:
        return False
    if number.lstrip("(").startswith(("+", "00")):
        return _fits(number, groups, None)
    # The leading zero of a trunk prefix marks a number of any country.
    code = locale.language
    codes = spoken(code) if number.lstrip("(")[0] == "0" else [code, DEFAULT]
    regions = [locale.region]
    regions += (r for c in codes for r in language(c).regions or [conventions(Locale(c)).region])
    return any(_fits(number, groups, r) for r in dict.fromkeys(regions) if r.isalpha())


def _fits(number: str, groups: list[int], region: str | None) -> bool:
    import phonenumbers  # slow to import, and many pages hold no such number

    try:
        parsed = phonenumbers.parse(re.sub(r"^\(?00", "+", number), region)
    except phonenumbers.NumberParseException:
        return False
    if region is None:
        grouped = number[0] != "0" and len(groups) > 1
        return grouped or phonenumbers.is_possible_number(parsed)
    if not phonenumbers.is_possible_number(parsed):
        return False
    example = phonenumbers.example_number(region)
    usual = example and phonenumbers.format_number(example, phonenumbers.PhoneNumberFormat.NATIONAL)
    shape = [len(group) for group in _GROUP.findall(usual or "")]
    needs_zero = (usual or "").lstrip("(").startswith("0") and number.lstrip("(")[0] != "0"
    if ")" in number or (
        len(groups) > 1 and not needs_zero and groups[-3:] == shape[-len(groups) :]
    ):
        return True
    matches = phonenumbers.PhoneNumberMatcher(number, region, phonenumbers.Leniency.VALID)
    return any(match.raw_string == number for match in matches)

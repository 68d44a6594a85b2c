"""Lists as people type them. YAML reads many of these without a murmur, and wrongly."""

import re

from .document import Typed

_SEPARATOR = re.compile(r"[,;|，；、\t\n]| [/•·] ")
_BULLET = re.compile(r"^(?:[-–—•·*+]\s+|[-–—•·](?=[^\W\d]))")
_NUMBER = re.compile(r"^\d{1,2}[.)]\s+")
_QUOTES = "‘’‚“”„«»`´"
_WRAPPED = 60  # columns, from which a line may have been broken because it was full
_REGEX_SIGN = re.compile(r"[\\\[({+]")
_QUOTE_IT = "put it in straight 'single quotes'"


def listed(value: object) -> list[object]:
    """One item needs no brackets, and a key with nothing after it is an empty list."""
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if item is not None and item != ""]


def words(value: object) -> list[object]:
    """Words and phrases, however they are set apart. An item of a list in quotes stays whole.

    [university; college]      - university, college      -university      university
                                                          -college         college
    """
    found: list[object] = []
    for item in listed(value):
        if isinstance(item, Typed) or (item is value and isinstance(item, str)):
            lines = _lines(item)
            if len(lines) > 1 and all(map(_NUMBER.match, lines)):
                lines = [_NUMBER.sub("", line) for line in lines]
            pieces = _SEPARATOR.split("\n".join(lines))
            found += [_unquoted(_BULLET.sub("", piece.strip())) for piece in pieces]
        else:
            found.append(item)
    return listed(found)


def _unquoted(word: str) -> str:
    quotes = f"{_QUOTES}'\""
    return word[1:-1] if len(word) > 2 and word[0] in quotes and word[-1] in quotes else word


def _lines(text: str) -> list[str]:
    """YAML joins the lines of a value. They were meant apart, unless one was merely full."""
    if not isinstance(text, Typed):
        return [text]
    lines, full = list[str](), False
    for line, width in text.lines:
        if full and not _BULLET.match(line):
            line = f"{lines.pop()} {line}"
        lines.append(line)
        full = width >= _WRAPPED
    return lines


def patterns(value: object) -> list[object]:
    """Any sign may belong to a pattern, so a doubtful one is refused and never mended."""
    found: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, Typed) and item.style and not item.lstrip().startswith("(?x"):
            found += _lines(item) if item.style == ">" else [line for line, _ in item.lines]
            continue
        if isinstance(item, Typed) and not item.style:
            _check_pattern(item, alone=item is value)
        found.append(item)
    return listed(found)


def _check_pattern(pattern: Typed, alone: bool) -> None:
    _check_quotes(pattern)
    if len(_lines(pattern)) > 1 or (alone and pattern.opens_line and pattern.startswith("-")):
        raise pattern.fault("give each pattern a line of its own, as: - 'pattern'")
    if re.fullmatch(r"""r(['"]).*\1|/.*\\.*/[a-z]*""", pattern):
        raise pattern.fault(f"write the pattern {pattern} without r'' or //, and {_QUOTE_IT}")
    if re.fullmatch(r"(?:\w-\w)+", pattern) and pattern.after.startswith("]"):
        raise pattern.fault(f"YAML reads [{pattern}] as a list; {_QUOTE_IT}, as '[{pattern}]'")
    if re.match(r",\S", pattern.after) and "\\" in pattern:
        raise pattern.fault(f"YAML ends the pattern {pattern} at the comma; {_QUOTE_IT}")
    if (comment := re.match(r"\s*(#\S+)", pattern.after)) and _REGEX_SIGN.search(comment[1]):
        raise pattern.fault(f"YAML reads {comment[1]} as a comment; {_QUOTE_IT}")


def selectors(value: object) -> list[object]:
    found: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(item, Typed):
            found.append(item)
            continue
        _check_quotes(item)
        if comment := re.match(r"[\s,]*(#[^\s#]+)", item.after):
            raise item.fault(f"YAML reads {comment[1]} as a comment; {_QUOTE_IT}")
        if item.after.startswith("]") and re.fullmatch(r"(?:data-|aria-|item)[\w-]+|hidden", item):
            raise item.fault(f"YAML reads [{item}] as a list; {_QUOTE_IT}, as '[{item}]'")
        found += [line.removeprefix("-").strip(" ,") for line in _lines(item)]
    return listed(found)


def question(value: object) -> object:
    if isinstance(value, Typed) and (comment := re.match(r"\s*(#\S+)", value.after)):
        raise value.fault(f"YAML reads {comment[1]} as a comment; {_QUOTE_IT}")
    if isinstance(value, str) and value.strip().lower() in ("", "true", "false", "yes", "no"):
        raise ValueError("'ask' must be a question, such as: Where did they earn their doctorate?")
    return " ".join(value.split()) if isinstance(value, str) else value


def delimiters(value: object) -> list[object]:
    if isinstance(value, str) and len(value) > 1:
        raise ValueError(f"{value!r} may be one delimiter or several; write a list, as [',', ';']")
    for item in listed(value):
        if isinstance(item, Typed):
            _check_quotes(item)
    return listed(value)


def _check_quotes(text: Typed) -> None:
    """A word processor's quotes, or the first half of a pair that YAML has cut at a comma."""
    if text and text[0] in _QUOTES:
        is_cut = text.after.startswith(",") and not any(quote in text[1:] for quote in _QUOTES)
        if is_cut or (len(text) > 1 and text[-1] in f"{_QUOTES}'\""):
            raise text.fault(f"YAML takes the quotes of {text} for part of it; {_QUOTE_IT}")

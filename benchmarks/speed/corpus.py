"""As many distinct pages as a measure needs, varied from a few real ones."""

import random
import re
from itertools import cycle
from pathlib import Path

# Group 1 is markup, and group 2 the text after it.
_STRETCH = re.compile(rb"(?is)(<(?:script|style)\b.*?</\w+>|<[^>]*>)([^<]*)")
_WORD = re.compile(rb"(?<![&\w])[A-Za-z][a-z]{3,}\b")
_YEAR = re.compile(rb"\b(?:19[6-9]|20[0-2])\d\b")
SHOP = {
    "name": "shop",
    "concepts": {
        "wares": {"kind": "section", "record": ["name", "price"]},
        "price": {"type": "money"},
    },
}
_BODY = re.compile(rb"(?is)(.*?<body[^>]*>|)(.*)")
REPLACED = 0.2  # the share of words


def write_variants(originals: list[Path], count: int, folder: Path) -> Path:
    """The same pages at every call. Those of a smaller count come first."""
    pages = [page.read_bytes() for page in originals]
    texts = (text for page in pages for _, text in _STRETCH.findall(page))
    vocabulary = [word.lower() for text in texts for word in _WORD.findall(text)]
    chance, seen = random.Random(0), set()
    folder.mkdir(parents=True)
    for page in cycle(pages):
        variant = _vary(page, vocabulary, chance)
        if hash(variant) not in seen:
            (folder / f"{len(seen):06}.html").write_bytes(variant)
            seen.add(hash(variant))
        if len(seen) == count:
            break
    return folder


def _vary(page: bytes, vocabulary: list[bytes], chance: random.Random) -> bytes:
    """Other years, words and colours, so that no cache of lines or style sheets is flattered."""
    years = chance.randrange(30)

    def word(old: re.Match[bytes]) -> bytes:
        new = chance.choice(vocabulary) if chance.random() < REPLACED else old[0]
        return new.capitalize() if old[0].istitle() else new

    def stretch(old: re.Match[bytes]) -> bytes:
        text = _YEAR.sub(lambda year: b"%d" % (int(year[0]) - years), old[2])
        may_be_heading = len(text.split()) <= 3
        return old[1] + (text if may_be_heading else _WORD.sub(word, text))

    rule = b"html{color:#%06x}</style>" % chance.getrandbits(24)
    return _STRETCH.sub(stretch, page).replace(b"</style>", rule)


def listing(count: int) -> bytes:
    """A page for the topic `SHOP`."""
    card = "<div><h3><a href=/p/{0}>Bowl {0}</a></h3><p>${1}.50</p><button>Buy</button></div>"
    return "".join(card.format(number, number % 97) for number in range(count)).encode()


def enlarged(page: bytes, times: int) -> bytes:
    """The page with its body repeated."""
    head, body = _BODY.findall(page)[0]
    return head + body * times

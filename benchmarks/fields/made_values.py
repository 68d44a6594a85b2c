"""Made-up values, for made-up pages."""

from collections.abc import Callable
from random import Random

_FIRST = "Ana Bo Cem Dara Eli Fay Gus Hana Ira Jo Kai Lena Milo Nia Otto Pia".split()
_LAST = "Aho Birch Costa Dunn Eker Frey Gale Holt Ito Juul Kern Lowe Moss Nye Orr Pike".split()
_KINDS = "Amber Basalt Copper Delta Ember Fern Garnet Hazel Indigo Juniper Kelp Lichen".split()
_THINGS = "Lantern Saddle Compass Barrel Anvil Hammock Ladder Mallet Oar Quilt Sieve Trowel".split()
_MONTHS = "January March April June July September November".split()
_WORDS = (
    "the boat was moored near a quiet weir where herons wait and reeds bend in autumn light while "
    "small crews mend their nets before dawn"
).split()


def person(random: Random) -> str:
    return f"{random.choice(_FIRST)} {random.choice(_LAST)}"


def thing(random: Random) -> str:
    return f"{random.choice(_KINDS)} {random.choice(_THINGS)}"


def title(random: Random) -> str:
    forms = [
        "{}",
        "{}",
        "{}",
        "{} 2019",
        "{}, Mark II",
        "{} (Refitted)",
        "How we built the {} in a year",
    ]
    return random.choice(forms).format(thing(random))


def firm(random: Random) -> str:
    one, other = random.sample(_LAST, 2)
    return random.choice(
        [f"{one} {random.choice(_THINGS)}s", f"{one}, {other} Goods", one, f"{one} and {other}"]
    )


def word(random: Random) -> str:
    return random.choice(
        [
            random.choice(_KINDS).lower(),
            random.choice(_KINDS),
            " ".join(random.sample(_WORDS[5:], 2)),
            "B+",
        ]
    )


def day(random: Random) -> str:
    number, month, year = random.randint(1, 28), random.choice(_MONTHS), random.randint(1990, 2030)
    return random.choice(
        [
            f"{number} {month} {year}",
            f"{month} {number}, {year}",
            f"{year}-03-{number:02}",
            f"{month} {year}",
        ]
    )


def years(random: Random) -> str:
    year = random.randint(1970, 2020)
    return random.choice([f"{year}", f"{year}-{year + 3}", f"May {year} – June {year + 2}"])


def price(random: Random) -> str:
    return random.choice(["${}.50", "£{}", "{},90 €", "${}"]).format(random.randint(2, 900))


def phone(random: Random) -> str:
    return f"530-555-01{random.randint(10, 99)}"


def email(random: Random) -> str:
    return f"{person(random).lower().replace(' ', '.')}@example.org"


def code(random: Random) -> str:
    return f"{random.choice('KLMN')}X-{random.randint(1000, 9999)}"


def sentence(random: Random) -> str:
    return " ".join(random.sample(_WORDS, random.choice([3, 5, 9, 14]))).capitalize() + "."


def prose(random: Random) -> str:
    return " ".join(random.sample(_WORDS, 16)).capitalize() + "."


def choice_of(*forms: str) -> Callable[[Random], str]:
    """Each form may hold a number `{n}` and a name `{name}`."""
    return lambda random: random.choice(forms).format(
        n=random.randint(2, 90), name=random.choice(_LAST)
    )

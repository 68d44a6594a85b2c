"""Made-up pages. Real pages are long, and their labels say little of how headings nest, so
these teach what any reader takes for granted."""

from collections.abc import Iterator
from random import Random
from string import ascii_lowercase

from unrender.config.topic import Topic
from unrender.flows import api

Part = tuple[str, str]
"""A concept, or nothing, and the markup of one line."""

_NAMES = {
    "habitat": ["range", "nesting site"],
    "diet": ["feeding", "winter food"],
    "plumage": ["feather", "wing pattern"],
    "voice": ["song", "alarm call"],
    "migration": ["passage", "flight route"],
    "threat": ["predator", "population trend"],
}
_OTHER = ["Newsletter", "Gallery", "Folklore", "In the press", "Similar species", "Share this"]
_DETAIL = ["Young birds", "In towns", "At dusk", "The north", "Older notes"]
_WORDS = "grey often seen near reeds and ponds where small groups gather before the first frost"
# The markup of a section's heading, and of those below it.
_STYLES = [
    ("<h2>{}</h2>", ["<h3>{}</h3>", "<h4>{}</h4>", "<p><b>{}</b></p>"]),
    ("<h2>{}</h2>", ["<h3>{}</h3>", "<p><b>{}</b></p>"]),
    ("<h3>{}</h3>", ["<h4>{}</h4>", "<p><b>{}:</b> seen once</p>"]),
    ("<p><b>{}</b></p>", ["<p><i>{}</i></p>"]),
    ("<p style='font-size:20px'><b>{}</b></p>", ["<p><b>{}:</b> seen once</p>"]),
    ("<p><b>{}:</b> mostly inland</p>", []),
    ("<dl><dt>{}</dt><dd>Mostly inland</dd></dl>", []),
]
# A section's heading that its author forgot to mark as one.
_SLIPS = ["<p><b>{}</b></p>", "<p><b>{}</b><br>Seen once</p>"]

BIRDS = Topic.model_validate(
    {
        "name": "bird",
        "concepts": {
            name: {"kind": "section", "instances": names} for name, names in _NAMES.items()
        },
    }
)
GUIDE = Topic.model_validate(
    {"name": "bird", "concepts": BIRDS.concepts | {"overview": {"kind": "section"}}}
)
LOG = Topic.model_validate(
    {
        "name": "log",
        "concepts": {
            "outing": {"kind": "section", "patterns": [r"^Walk \d+"], "instances": ["count"]},
            "gear": {"kind": "section"},
        },
    }
)


def synthetic_pages(count: int) -> Iterator[tuple[Topic, list[Part]]]:
    random, resume, recipe = Random(0), api.load_topic("resume"), api.load_topic("recipe")
    for _ in range(count):
        footer = [("", "<footer>Field Club, 2021</footer>")] * (random.random() < 0.2)
        yield BIRDS, [*_bird(random), *footer]
        if (kind := random.random()) < 0.2:
            yield GUIDE, list(_guide(random))
        elif kind < 0.35:
            yield LOG, list(_log(random))
        if (kind := random.random()) < 0.55:
            yield resume, [*_resume(random), *footer]
        elif kind < 0.75:
            heading = random.choice(_STYLES[:5])[0]
            yield resume, [("experience", heading.format("Work History")), *_jobs(heading, random)]
        elif kind < 0.92:
            yield recipe, list(_recipe(random))
        else:
            stray = ("", "<p>Cut 2 twigs and place them by the pond.</p>")
            yield random.choice([BIRDS, recipe]), [*_body("", random), stray][random.randrange(2) :]


def synthetic_corpora(synonyms: bool) -> list[tuple[Topic, list[list[Part]]]]:
    """With `synonyms`, some pages head a section in words that the topic lacks. Only a model can
    tell those from the headings of other subjects, and a plain build should not learn to guess."""
    return [_corpus(Random(seed), synonyms) for seed in range(8 if synonyms else 4)]


def _corpus(random: Random, synonyms: bool) -> tuple[Topic, list[list[Part]]]:
    """Pages that share their subjects, each with its own words. The topic lists only some,
    and perhaps one that no page has."""
    listed = random.sample(list(_NAMES), random.choice([2, 3, 4]))
    absent = ["ringing"][: random.randrange(2)]
    others = random.sample(_OTHER, len(listed) + 2)
    subjects = [(name, [name.title()] * 2 + [others.pop()] * synonyms) for name in listed]
    subjects += [("", [heading]) for heading in others[: random.choice([1, 2])]]
    words = [["".join(random.sample(ascii_lowercase, 6)) for _ in range(14)] for _ in subjects]

    def page() -> Iterator[Part]:
        heading = random.choice(_STYLES[:5])[0]
        for (concept, names), own in random.sample(
            [*zip(subjects, words, strict=True)], len(words)
        ):
            if random.random() < 0.8:
                yield concept, heading.format(random.choice(names))
                for _ in range(random.randrange(3, 11)):
                    text = " ".join(random.sample(_WORDS.split(), 6) + random.sample(own, 6))
                    yield concept, f"<p>{text.capitalize()}.</p>"

    concepts = {name: {"kind": "section"} for name in [*absent, *listed]}
    topic = Topic.model_validate({"name": "bird", "concepts": concepts})
    return topic, [parts for _ in range(24) if (parts := list(page()))]


def _bird(random: Random) -> Iterator[Part]:
    heading, lesser = random.choice(_STYLES)
    concepts = random.sample(list(_NAMES), random.choice([1, 1, 2, 2, 3, 4, 5]))
    if random.random() < 0.7:
        yield (
            "",
            f"<h1>{random.choice(['Reed Bunting', 'Dunnock', 'The Song Thrush at home'])}</h1>",
        )
    if random.random() < 0.4:
        yield from _body("", random)
    for concept in concepts:
        yield concept, heading.format(_wording(concept, random))
        if not lesser or random.random() < 0.85:
            yield from _body(concept, random)
        else:
            yield concept, lesser[0].format(random.choice(_DETAIL))
            yield from _body(concept, random)
        if lesser and random.random() < 0.4:
            yield from _subsections(concept, concepts, random.choice(lesser), random)
        if random.random() < 0.3:
            faint = "Museum " + random.choice(list(_NAMES.values()))[1].split()[1]
            yield "", heading.format(random.choice([*_OTHER, faint, faint]))
            yield from _body("", random)


def _guide(random: Random) -> Iterator[Part]:
    """The text under the title is the overview."""
    heading = random.choice(_STYLES[:5])[0]
    yield "overview", "<h1>Reed Bunting</h1>"
    for _ in range(random.randrange(1, 5)):
        yield "overview", f"<p>{_WORDS.capitalize()}.</p>"
    for concept in random.sample([*_NAMES, "", ""], random.randrange(3, 7)):
        yield (
            concept,
            heading.format(_wording(concept, random) if concept else random.choice(_OTHER)),
        )
        for _ in range(3):
            yield from _body(concept, random)


def _log(random: Random) -> Iterator[Part]:
    """Many headings name one concept, and each opens a section."""
    heading = random.choice(_STYLES[:5])[0]
    text = random.choice(["Walk {}", "Walk {} (2021-05-{})", "Walk {}: by the weir", "Count {}"])
    yield "", "<h1>Field notes</h1>"
    for number in range(random.choice([2, 3, 5, 12, 25]), 0, -1):
        yield "outing", heading.format(text.format(number, number))
        yield from _body("outing", random)
    if concept := random.choice(["gear", ""]):
        yield concept, heading.format("Gear")
        yield from _body(concept, random)


def _wording(concept: str, random: Random) -> str:
    word = random.choice([concept, *_NAMES[concept]])
    forms = [word] * 5 + [f"{word}s", f"2. {word}", f"Usual {word}", f"{word} and habits"]
    compounds = [f"Summer{word}", f"{word}notes"] if " " not in word else []
    return random.choice(forms + compounds).title()


def _subsections(concept: str, present: list[str], markup: str, random: Random) -> Iterator[Part]:
    """A subheading that holds an instance stays in its section, unless it is just the name of a
    missing section and no markup says that it is below."""
    other = random.choice([name for name in _NAMES if name != concept])
    word = random.choice([other, _NAMES[other][0]]).title()
    texts = [*random.sample(_DETAIL, random.randrange(3)), random.choice([word, f"{word} in May"])]
    if word in texts and other not in present and markup == "<p><b>{}</b></p>":
        concept, texts = other, [word]
        markup = random.choice(_SLIPS)
    elif markup[:2] == "<h" and random.random() < 0.3:  # as in a summary of the whole page
        texts = [name.title() for name in _NAMES if name != concept][: random.choice([2, 3])]
    for text in random.sample(texts, len(texts)):
        yield concept, markup.format(text)
        yield from _body(concept, random)


def _body(concept: str, random: Random) -> Iterator[Part]:
    def words(count: int) -> str:
        return " ".join(random.sample(_WORDS.split(), count)).capitalize()

    for _ in range(random.choice([1, 1, 1, 2, 3])):
        if (form := random.random()) < 0.25:
            yield concept, f"<ul><li>{words(2)}"
            yield concept, f"<li>{words(3)}</ul>"
        else:
            yield (
                concept,
                f"<p>{words(12)}.</p>" if form < 0.65 else f"<p>{words(1 + (form > 0.8))}</p>",
            )


def _recipe(random: Random) -> Iterator[Part]:
    """Labelled values are no list of steps, even on a page that has none."""
    yield "", "<h1>Seed cake</h1>"
    yield from [("", "<p>For the birds</p>")][: random.randrange(2)]
    start, label, value, end = random.choice(_VALUE_FORMS)
    for name in random.sample(["Prep time", "Cook time", "Total time", "Servings"], 2):
        yield from [("", start + label.format(name)), ("", value.format(random.randrange(5, 50)))]
        start = ""
    heading = "<h2>{}</h2>"
    if random.random() < 0.6:  # It talks of its ingredients before it lists them.
        yield from [("", end + heading.format("Ingredients")), ("", "<p>Use what is at hand.</p>")]
        end, heading = "", random.choice([heading, "<h3>{}</h3>", "<h3>{}</h3>"])
    yield "ingredients", end + heading.format("Ingredients")
    yield from [("ingredients", "<ul><li>2 cups oats"), ("ingredients", "<li>50 g lard</ul>")]
    if random.random() < 0.5:
        yield "instructions", heading.format("Directions")
        yield from [("instructions", "<ol><li>Melt the lard."), ("instructions", "<li>Stir.</ol>")]
        yield from [("", "<p>Print</p>")][: random.randrange(2)]


def _resume(random: Random) -> Iterator[Part]:
    heading, lesser = random.choice(_STYLES[:5])
    yield from _opening(heading, random)
    sections = {"Employment": "experience", "Skills": "skills", "Honours": "awards"}
    if random.random() < 0.3:
        yield from _jobs("", random)
        del sections["Employment"]
    for text in random.sample(list(sections), random.randrange(len(sections) + 1)):
        yield sections[text], heading.format(text)
        if text == "Employment":
            yield from _jobs(heading, random)
            continue
        if lesser and random.random() < 0.3:
            yield sections[text], f"<p><b>{random.choice(['Portfolio', 'Talks'])}:</b> birds</p>"
        yield from _body(sections[text], random)
        if random.random() < 0.3:
            slip = random.choice(_SLIPS) if "<h" in heading else heading
            yield "activities", slip.format("Activities")
            yield from _body("activities", random)
        elif random.random() < 0.3:
            yield "", heading.format(random.choice(_OTHER[:3]))
            yield from _body("", random)


def _opening(heading: str, random: Random) -> Iterator[Part]:
    yield (
        "contact",
        random.choice(["<h1>{}</h1>", "<p>{}</p>", "<h1>CV: {}</h1>"]).format("Noor Vale"),
    )
    if random.random() < 0.5:
        yield "contact", "<p>noor@example.org</p>"
    prose = "<p>I enjoy hard problems and have spent ten years among the birds.</p>"
    if (kind := random.random()) < 0.4:
        yield "objective", prose
    elif kind < 0.7:  # The heading names two concepts, and its text decides.
        concept, lines = ("objective", [prose]) if kind < 0.55 else ("skills", _SKILLS)
        yield concept, heading.format(random.choice(["Computing Profile", "Tools Summary"]))
        yield from ((concept, line) for line in lines)
        yield from [("reference", heading.format("Referees")), ("reference", "<p>Ask me</p>")]


def _jobs(heading: str, random: Random) -> list[Part]:
    form = random.choice(_JOB_FORMS if "<h" in heading else _JOB_FORMS[: 1 + bool(heading)])
    jobs = random.sample(_JOBS, random.choice([2, 3]))
    return [("experience", line.format(*job)) for job in jobs for line in form]


_VALUE_FORMS = [
    ("<table>", "<tr><td>{}:", "<td>{} min", "</table>"),
    ("<table>", "<tr><th>{}", "<td>{} minutes", "</table>"),
    ("<div>", "<p>{}</p>", "<p>{} mins</p>", "</div>"),
]
_SKILLS = ["<p>Nets: mist</p>", "<p>Maps: all</p>"]
_JOBS = [
    (2019, "Analyst", "Fen Ltd"),
    (2015, "Teacher", "Moor School"),
    (2011, "Nurse", "Dale Clinic"),
    (2009, "Ringer", "Marsh Watch"),
]
_JOB_FORMS = [
    ["<p>{0} {1}, {2}</p>"],
    ["<p>{1}, {2}</p>", "<p>{0}</p>"],
    ["<p>{0} {1}, {2}</p>"],
    ["<p><b>{2}</b></p>", "<p><i>{1}</i></p>", "<p>{0}</p>"],
    ["<h4>{1}</h4>", "<p>{2}, {0}</p>"],
    ["<p>Post held: {1}</p>", "<p>Firm: {2}</p>"],
]

"""Made-up pages with fields outside records. Real pages are long and show few forms of label, so
these teach what any reader takes for granted."""

import json
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import made_values as made

from unrender.config.topic import Topic


class Kind(NamedTuple):
    keys: dict[str, Any]
    value: Callable[[Random], str]
    alone: bool = False
    """Its value shows what it is, with no label."""


FIELDS = {
    "builder": Kind({"labels": ["built by", "shipyard"]}, made.firm),
    "skipper": Kind({"labels": ["by", "sailed by"]}, made.person),
    "colour": Kind({}, made.word),
    "rating": Kind({}, made.choice_of("4.{n}", "{n}", "{n} knots")),
    "berth": Kind({"labels": ["mooring"]}, made.choice_of("{name} Quay {n}", "{name} Dock")),
    "hull": Kind({"patterns": [r"[A-Z]X-\d{4}"]}, made.code, True),
    "serial": Kind(
        {"labels": ["item", "item number"]}, made.choice_of("{n}0{n}7", "B{n}-{n}", "{n}.{n}5.{n}")
    ),
    "fee": Kind({"type": "money"}, made.price, True),
    "launch": Kind({"type": "date", "labels": ["launched", "launch date"]}, made.day, True),
    "passage": Kind(
        {"type": "duration", "labels": ["out", "back"]},
        made.choice_of("{n} min", "{n} hours"),
        True,
    ),
    "length": Kind(
        {"type": "quantity"}, made.choice_of("{n} ft", "{n} m", "{n} spans", "2 x {n} m")
    ),
    "crew": Kind({"type": "number"}, made.choice_of("{n}", "{n} hands", "three")),
    "phone": Kind({"labels": ["tel"]}, made.phone, True),
    "fax": Kind({"type": "phone"}, made.phone),
    "email": Kind({}, made.email, True),
    "rank": Kind(
        {"instances": ["mate", "bosun"]}, made.choice_of("Second Mate", "Bosun", "Chief Mate"), True
    ),
    "club": Kind(
        {"instances": ["club", "guild of"]},
        made.choice_of("{name} Rowing Club", "Guild of Pilots"),
        True,
    ),
    "department": Kind(
        {"instances": ["department of"]}, made.choice_of("Department of {name} Studies"), True
    ),
    "gear": Kind(
        {"instances": ["winch", "pump"], "extent": "match"}, made.choice_of("winch", "pump"), True
    ),
    "description": Kind({}, made.prose),
}

_LABELLED = [
    *["<p>{label}: {value}</p>"] * 4,
    "<p><b>{label}:</b> {value}</p>",
    "<p><b>{label}</b> {value}</p>",
    "<p>{label} - {value}</p>",
    "<p>Decks: 2 {label}: {value} | <a href=/m>More</a></p>",
    "<p>{label}: <a href=/x>{value}</a></p>",
    "<p>{label}: <s>{other}</s> {value}</p>",
    "<p>{label}: {value} <a href=/m>(more)</a></p>",
    "<p>{label}: <span hidden>{other}</span> {value}</p>",
    "<table><tr><td>Decks<td>2<tr><td>{label}<td>{value}</table>",
    "<table><tr><td>{label}<td>:<td>{value}</table>",
    "<table><tr><th>Decks<th>{label}<tr><td>2<td>{value}</table>",
    "<dl><dt>{label}<dd>{value}</dl>",
    "<h4>{label}</h4><p>{value}</p>",
    "<div><p>{label}</p><p>{value}</p></div>",
    "<div><div>{value}</div><div>{label}</div></div>",
    "<div class=boat-{name}>{value}</div>",
]
_MISLEADING = [
    "<p><a href=/p>View {label} Profile</a></p>",
    *["<p>{label}<br>Office of Tides<br>North Wing</p>"] * 2,
    "<ul><li><a href=1>{label} 1</a><li><a href=2>{label} 2</a><li><a href=3>{label} 3</a></ul>",
    "<form><label>{label}:</label><input><p>Required Field</p><button>Send Now</button></form>",
    "<p>We shall say more of the {name} when the season has begun and all is ready.</p>",
    "<a class=add-to-{name}-list href=/l>Add to List</a>",
    "<p>Item condition: Nearly New</p>",
    "<p>The old ferry was passed by Grey Heron on the way to the weir, and none of us minded.</p>",
    "<h3>Stories of the Harbour by Night</h3><p>Read them in the cabin.</p>",
    "<div class=item>Spare Oars</div>",
]
_ASIDES = [
    ", or as soon after that as the tide and the weather allow",
    " (ask at the harbour office before you set out)",
    " if the lock is open",
]
_OF_OTHERS = [
    "<section id=comments><h2>2 Comments</h2>{}</section>",
    "<h2>Others Also Liked</h2><div class=related>{}</div>",
]


def page(random: Random) -> tuple[Topic, str, list[tuple[str, str]]]:
    names, one = random.sample(list(FIELDS), random.randint(1, 4)), random.random() < 0.65
    names += ["phone"] * ("fax" in names and "phone" not in names)
    concepts = {name: FIELDS[name].keys | {"kind": "field", "one": one} for name in names}
    title, head, parts, true = made.thing(random), "", [], []
    for name in names:
        kind, value = FIELDS[name], FIELDS[name].value(random)
        form = _form(name, kind, one, random)
        label = random.choice([name, *kind.keys.get("labels", ())]).capitalize()
        if form == "stated":
            data = {"@type": "Vehicle", "name": title, f"{name}Status": "Listed", name: value}
            head += f"<script type=application/ld+json>{json.dumps(data)}</script>"
            form = random.choice(
                ["<p>{value}</p>", "", "<p>Free towing from {other} up</p>" * kind.alone]
            )
            true.append((name, value))
        elif form:
            true.append((name, value))
        if random.random() < 0.1 and not head:
            data = {"@type": "Vehicle", "name": title, f"{label.split()[0]}Status": "Listed"}
            head += f"<script type=application/ld+json>{json.dumps(data)}</script>"
        parts.append(form.format(label=label, value=value, name=name, other=kind.value(random)))
        if "{label}" in form and kind.keys.get("labels") and name in ("launch", "passage"):
            parts += [f"<p>{kind.value(random)}</p>"] * (random.random() < 0.4)
        if random.random() < 0.4 and not kind.keys.get("instances"):
            parts.append(random.choice(_MISLEADING).format(label=label, name=name))
    parts += (f"<p>{made.prose(random)}</p>" for _ in range(random.choice([0, 0, 1, 2])))
    parts.append("<p>Moored for the winter.</p>" * (not any(parts)))
    random.shuffle(parts)
    parts += _other_things(random.choice(names), random) if one and random.random() < 0.25 else ()
    if random.random() < 0.7:
        title, markup, head = _title(title, head, random)
        concepts = {
            "title": {"main": True, "one": True, "extent": random.choice(["line", "token"])}
        } | concepts
        parts.insert(0, markup)
        true += [("title", title)] * bool(title)
    return Topic.model_validate({"name": "boat", "concepts": concepts}), head + "".join(parts), true


def in_order(random: Random) -> tuple[Topic, str, list[tuple[str, str]]]:
    """A name with no label, between the fields that the topic lists around it."""
    names = [random.choice(["email", "launch", "hull"]), "skipper", random.choice(["phone", "fee"])]
    concepts = {name: FIELDS[name].keys | {"kind": "field"} for name in names}
    concepts["skipper"] |= random.choice([{}, {"patterns": [r"\w+ \w+(?= RN)"], "extent": "match"}])
    true = [(name, FIELDS[name].value(random)) for name in names]
    form = random.choice(["{}, {}, {}", "{}<br>{} {}", "{}<br>{}, {}", "{}<br>{}<br>{}"])
    parts = ["<h2>Harbour Office</h2>", f"<p>{form.format(*(value for _, value in true))}</p>"]
    parts += random.sample([f"<p>{made.thing(random)}</p>", f"<p>{made.prose(random)}</p>"], 2)
    return Topic.model_validate({"name": "boat", "concepts": concepts}), "".join(parts), true


def _form(name: str, kind: Kind, one: bool, random: Random) -> str:
    chance = random.random()
    if chance < 0.15:
        return ""
    if chance < 0.25 and one:
        return "stated"
    if chance < 0.5 and kind.alone:
        told = "<p>I have been with the crew as {value} for as long as anyone can recall.</p>"
        return random.choice(
            [
                "<p>{value}</p>",
                "<p>Harbour Office<br>{value}</p>",
                *["<p>Was <s>{other}</s>, now {value}</p>"] * (name == "fee"),
                *[told] * 2 * ("instances" in kind.keys or "patterns" in kind.keys),
            ]
        )
    if chance < 0.45 and (leading := [n for n in kind.keys.get("labels", ()) if n.endswith("by")]):
        return f"<p>{random.choice(leading).capitalize()} {{value}}</p>"
    if chance < 0.35 and kind.keys.get("type"):
        return "<p>{label} {value}</p>"
    if chance > 0.75 and kind.alone and (kind.keys.get("type") or name in ("phone", "email")):
        return f"<p>{{label}}: {{value}}{random.choice(_ASIDES)}</p>"
    if chance < 0.6 and name in ("builder", "berth"):
        return "<p>My {name} is at {value}, and all are welcome to call there.</p>"
    return random.choice(_LABELLED)


def _other_things(name: str, random: Random) -> Iterator[str]:
    """Comments and recommendations have values of their own."""
    item = "<div class=item><a href=/i>{}</a> <span class=item-{}>{}</span><p>{}</p></div>".format
    items = (
        item(made.thing(random), name, FIELDS[name].value(random), made.sentence(random))
        for _ in range(random.randint(1, 4))
    )
    yield f"<p>{made.prose(random)}</p>" + random.choice(_OF_OTHERS).format("".join(items))


def _title(title: str, head: str, random: Random) -> tuple[str, str, str]:
    title = random.choice([title, title, title.split()[1], made.person(random)])
    forms = [
        *[("<h1>{}</h1>", "")] * 4,
        ("<h2>{}</h2>", ""),
        ("<h1>{} <small>(Refitted)</small></h1>", "{} | Harbour Goods"),
        ("<h1>{}</h1>", "{} | Harbour Goods"),
        ("<h1><a href=/>Harbour Goods</a></h1><h2>{}</h2>", "{} - Harbour Goods"),
        ("<h1>About</h1><h2>{}</h2>", "About - {}"),
        ("<center><font size=6>Welcome to {}'s Home Page</font></center>", "{}'s Home Page"),
        ("<h2>Home Page of {}</h2>", ""),
        ("<h1>{} <a href=/f>(Fibreglass)</a></h1><h2>(Fibreglass)</h2>", "{}"),
        ("<p>Turn the boat to face the wind.</p>", ""),
        ("<p>Let out 45 m of chain to the bow.</p>", ""),
    ]
    markup, named = random.choice(forms)
    if markup.startswith("<h1") and random.random() < 0.4:
        markup = f"<div>{random.choice(['Free towing', 'Harbour Goods', 'Sign In'])}</div>{markup}"
    head += f"<title>{named.format(title)}</title>" * bool(named)
    return title * ("{}" in markup), markup.format(title), head

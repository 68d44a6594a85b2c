"""Made-up listings, in the forms that the labelled ones lack: short lists, tables and terms."""

from collections.abc import Callable
from random import Random
from typing import Any

import made_values as made
from labelled import load_topic

from unrender.config.topic import Topic

Record = list[tuple[str, str]]
Page = tuple[Topic, str, list[tuple[str, Record]]]

_FIELDS: dict[str, tuple[dict[str, Any], Callable[[Random], str]]] = {
    "boat": ({}, made.title),
    "owner": ({}, made.person),
    "skipper": ({"labels": ["by"]}, made.person),
    "flag": ({}, made.choice_of("--{name}", "-{name} {n}")),
    "colour": ({}, made.word),
    "berth": ({}, made.choice_of("{n} {name} Quay", "{name} Dock, East Side")),
    "fee": ({"type": "money"}, made.price),
    "date": ({}, made.day),
    "email": ({}, made.email),
    "rank": (
        {"instances": ["mate", "bosun"]},
        made.choice_of("Second Mate", "Bosun", "Chief Mate"),
    ),
    "mark": ({"patterns": [r"\d+\.\d+"]}, made.choice_of("{n}.{n}")),
    "remark": ({}, made.sentence),
    "repair": ({"extent": "line"}, made.sentence),
    "summary": ({}, made.prose),
}
_TEXTS = "remark", "repair", "summary"
_JOBS = [
    "<p>{date} {position}, {organization}</p>",
    "<p>{position}, {organization}, {date}</p>",
    "<p>{position}, {organization}</p>",
    "<p>{position} at {organization}</p>",
    *["<p><i>{position}</i><br><b>{organization}</b><br>{date}</p>"] * 3,
    "<h4>{position}</h4><p>{organization}, {date}</p><ul><li>Kept the log in order.</ul>",
    "<p>Role: {position}<br>Employer: {organization}</p>",
    "<p>{organization}, {date}</p><p>Weather in Palm Bay.</p>",
    "<div class=jobTitle>{position}</div><div class=company-name>{organization}</div>",
    "<p>{position}</p>",
    "<p>{position}, {organization}<br>From: {date}</p><p>Left for good in June 2022</p>",
    "<tr><td>{position}<td>{organization}",
]
_SCHOOL = "<h2>Education</h2><p>{institution}, {date}</p><p>{aside}</p>"
_ASIDES = ["Rowing on Lake Holt.", "Summers in Port Birch.", "Lived at Moss House.", "Good years."]
_KICKERS = ["Sail", "Steam", "Tall Ships", "In Brief", "Harbour News"]


def listing(random: Random) -> Page:
    first = random.choice(["boat", "boat", "owner", "flag", "mark"])
    middle = random.sample(
        ["colour", "berth", "fee", "date", "date", "email", "rank", "skipper"], random.randint(0, 3)
    )
    names = [
        first,
        *dict.fromkeys(middle),
        *random.choice([[], ["remark"], ["repair"], ["summary"]][not middle :]),
    ]
    records = [
        [(name, _FIELDS[name][1](random)) for name in names]
        for _ in range(random.choice([2, 2, 3, 4, 6, 9]))
    ]
    if "date" in names:
        days = sorted(random.sample(range(1990, 2030), len(records)), reverse=random.random() < 0.5)
        form = random.choice(["{} March {}", "{} March {}", "{} days ago"])
        for record, year in zip(records, days, strict=True):
            record[names.index("date")] = "date", form.format(random.randint(2, 28), year)
    if len({record[0] for record in records}) < len(records):
        return listing(random)
    forms = [_cards, _headed, _table] * 2 + [_terms] * 4 * (len(names) == 2)
    body = random.choice(forms)(records, random)
    section = {"kind": "section", "record": names, "opening": random.random() < 0.3}
    concepts = {"fleet": section} | {name: _FIELDS[name][0] | {"kind": "field"} for name in names}
    heading = random.choice(
        ["<h2>Fleet</h2>", "<h2>Fleet</h2>", "<h2>Fleet</h2><p>All are afloat.</p>", ""]
    )
    after = random.choice(["", "", f"<h2>History</h2><p>{made.prose(random)}</p>"])
    if heading and random.random() < 0.25:
        after = "<h2>Sold</h2>" + _table(
            [[(n, _FIELDS[n][1](random)) for n in ("berth", "colour")] for _ in range(3)], random
        )
    topic = Topic.model_validate({"name": "harbour", "concepts": concepts})
    return topic, f"<h1>Harbour</h1>{heading}{body}{after}", [("fleet", one) for one in records]


def _line(name: str, value: str, labelled: bool) -> str:
    if name == "skipper":
        return f"<p>{'Sailed by' if labelled else 'By'} {value}</p>"
    return (
        f"<p>{name.capitalize()}: {value}</p>"
        if labelled and name not in _TEXTS
        else f"<p>{value}</p>"
    )


def _cards(records: list[Record], random: Random) -> str:
    """A card may lack a field, or have a badge."""
    head = random.choice(
        [
            "<h3>{}</h3>",
            "<p>7. <a href=/b>{}</a> (more)</p>",
            "<h3><a href=/b>{}</a></h3>",
            "<div><a href=/b>{}</a></div>",
            "<b>{}</b>",
        ]
    )
    button, labelled, cards = (
        random.choice(["", "", "<button>Book Now</button>", "<div><a href=/c>Book Now</a></div>"]),
        random.random() < 0.3,
        [],
    )
    extra = random.choice(
        [
            "",
            "",
            "<div>{number} likes</div>",
            "<div>Joined: {day}</div>",
            "<div>Remarks: {number}</div>",
        ]
    )
    kicker = random.choice(["", "", "", "<div><a href=/k>{kind}</a></div>", "<div>{rank}.</div>"])
    date_first = random.random() < 0.25 and "date" in dict(records[0])
    for rank, record in enumerate(records, 1):
        lines = [_line(*field, labelled) for field in record[1:]]
        above = kicker.format(kind=random.choice(_KICKERS), rank=rank)
        if date_first:
            above += lines.pop([name for name, _ in record[1:]].index("date"))
        elif len(records) > 2 and record[1][0] in ("fee", "date") and random.random() < 0.2:
            lines[0] = "<p>Ask us</p>"
            del record[1]
        if "Joined" not in extra or "date" in dict(record):
            lines.insert(0, extra.format(day=made.day(random), number=random.randint(2, 900)))
        badge = "<span class=badge>New</span>" * (
            len(records) > 2 and random.random() < 0.15 and "b>" not in head[:3]
        )
        cards.append(
            f"<div class=card>{badge}{above}{head.format(record[0][1])}"
            f"{''.join(lines)}{button}</div>"
        )
    return "".join(cards)


def _headed(records: list[Record], random: Random) -> str:
    """A last field of sentences may be a list, and a record may hold a table of its own."""
    parts, as_list, grouped = [], random.random() < 0.7, random.random() < 0.4
    for record in records:
        (first, name), *rest = record
        dated = f" ({rest.pop(0)[1]})" if rest[0][0] == "date" else ""
        parts.append(f"<h3>{'Mark ' * (first == 'mark')}{name}{dated}</h3>")
        for field, value in rest:
            if field in _TEXTS[:2] and as_list:
                said = [value, *(made.sentence(random) for _ in range(random.choice([0, 1, 1, 3])))]
                record[-1] = field, " ".join(said)
                parts.append(f"<ul><li>{'<li>'.join(said)}</ul>")
                if grouped:
                    more = made.sentence(random)
                    parts[-1] = f"<p><b>Hull</b></p>{parts[-1]}<p><b>Rig</b></p><ul><li>{more}</ul>"
                    record[-1] = field, " ".join([*said, more])
            else:
                parts.append(f"<p>{value}</p>")
        if random.random() < 0.15:
            parts.append("<table><tr><th>Was<th>Is<tr><td>jib<td>fore<tr><td>aft<td>stern</table>")
    return "".join(parts)


def _table(records: list[Record], random: Random) -> str:
    order, header = list(range(len(records[0]))), ""
    if random.random() < 0.6:
        order = random.sample(order, len(order)) if random.random() < 0.5 else order
        names = [records[0][at][0].capitalize() for at in order]
        names[order.index(0)] = random.choice([names[order.index(0)], "Name"])
        header = "<tr>" + "".join(f"<th>{name}" for name in names)
    rows = ("<tr>" + "".join(f"<td>{record[at][1]}" for at in order) for record in records)
    return f"<table>{header}{''.join(rows)}</table>"


def _terms(records: list[Record], random: Random) -> str:
    """A description may run over several paragraphs, and hold a list of terms."""
    parts = []
    for record in records:
        (_, term), (name, text) = record
        more = ""
        if name in _TEXTS and random.random() < 0.6:
            said = [made.sentence(random) for _ in range(random.choice([1, 2, 4]))]
            more = random.choice(
                [
                    "".join(f"<p>{one}</p>" for one in said),
                    "<dl>" + "".join(f"<dt>{n}<dd>{one}" for n, one in enumerate(said)) + "</dl>",
                ]
            )
            record[1] = (
                name,
                " ".join([text, *(f"{n} " * ("<dl>" in more) + one for n, one in enumerate(said))]),
            )
        parts.append(f"<dt>{term}</dt><dd><p>{text}</p>{more}</dd>")
    return f"<dl>{''.join(parts)}</dl>"


def resume(random: Random) -> Page:
    """Short ones, with the shipped topic. Some names have no word that the topic knows."""
    form, person = random.choice(_JOBS), made.person(random)
    values = {
        "position": made.choice_of(
            "Editor",
            "Senior Clerk",
            "Tutor",
            "Cashier",
            *["Ringer", "Scribe"] * any(sign in form for sign in ("Role", "Title", "<tr>")),
        ),
        "organization": made.choice_of(
            "{name} Ltd", "{name} School", "{name} Books", "Blue {name}"
        ),
        "date": made.years,
    }
    jobs = [
        {n: value(random) for n, value in values.items() if n in form}
        for _ in range(random.randint(1, 3))
    ]
    for job in jobs[1:] if "<i>" in form else ():  # Their slots tell what these are.
        job["position"] = random.choice(["Ringer", "Scribe", "Net Mender"])
    top = random.choice(
        [
            "<h1>{}</h1>",
            "<p>{}</p>",
            "<h1>Résumé of {}</h1>",
            "<p>{}, a@example.org</p>",
            "<h2>Contact</h2><p>Name: {}</p>",
            "",
        ]
    )
    if "<i>" in form and len(jobs) > 2:
        del jobs[-1]["position"]
    lacking = form.replace("<i>{position}</i><br>", "")
    body = "".join((form if "position" in job else lacking).format(**job) for job in jobs)
    body = f"<table><tr><th>Role<th>Employer{body}</table>" if "<tr>" in form else body
    school = [("institution", f"{made.thing(random)} College"), ("date", made.years(random))]
    more = random.choice(["", "", "<h2>Odds and Ends</h2><p>A boat</p>", _SCHOOL, _SCHOOL])
    body += more.format(**dict(school), aside=random.choice(_ASIDES))
    contact = [("name", person)] * bool(top) + [("email", "a@example.org")] * ("@" in top)
    records = [("contact", contact), *(("experience", list(job.items())) for job in jobs)]
    records += [("education", school)] * (more == _SCHOOL)
    return load_topic("resume"), f"{top.format(person)}<h2>Work</h2>{body}", records

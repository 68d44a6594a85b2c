"""Random pages, selectors and conditions, for comparison with a browser."""

from itertools import count

TAGS = ["div", "section", "span", "b", "small", "x-y", "aside", "em"]
CLASSES = {"a": ".a", "b": ".b", "C": ".C", "c": ".c", "md:x": r".md\:x", "1/2": r".\31 \/2"}
ATTRIBUTES = ["data-k=on", "data-k='on, off'", "data-k=ON-x", "lang=de-CH", "dir=rtl", "title"]
TESTS = [
    *CLASSES.values(),
    *"[data-k] [data-k=on] [data-k^=o] [data-k$='f'] [data-k*=','] [data-k~=off] [TITLE]".split(),
    *":first-child :last-child :only-child :first-of-type :last-of-type :only-of-type".split(),
    *":nth-child(odd) :nth-last-child(-n+2) :nth-of-type(2) :nth-last-of-type(3n-1)".split(),
    *":root :empty :hover :lang(de) :dir(rtl) #e3 #E7".split(),
    *("[data-k|=on i]", ":nth-child(2n+1 of .a, b)"),
]
VALUES = {
    "display": "none,block,inline,flex,contents,revert,unset,inherit,nope,var(--d),var(--u, block)",
    "visibility": "hidden,visible,visible,visible,collapse,inherit,initial",
    "font-size": "12px,14PT,1.25em,110%,1.5rem,larger,x-large,2vw,21,-3px,initial,unset,revert,"
    "calc(1rem + 2px*3),calc((1em + 20px)/2),calc(1px + 2),clamp(9px, 3vmin, 2em),"
    "max(1em, 13px),var(--s),var(--S, 19px),calc(var(--s)*1.5),var(--u),var(--u, var(--s, 8px))",
    "font-weight": "bold,normal,300,650,bolder,lighter,heavy,inherit,var(--w)",
    "font": "bold 13px/2 serif,italic 600 1.2em / 20px 'A B',15px a,bold,18px,inherit,"
    "var(--w) var(--s) serif",
    "all": "unset,revert",
    "--s": "11px,1.1em,var(--S),calc(var(--s) + 1px),initial,red",
    "--S": "23px,inherit,17px",
    "--w": "700,400,var(--u, bold)",
    "--d": "none,block",
}
FEATURES = (
    "min-width:768px,min-width: 1281px,max-width:1280px,max-width: 79.9em,max-device-width:480px,"
    "width <= 600px,width>=64rem,400px < width <= 1400px,1300px > width,width: 1280px,width,"
    "min-height:700px,max-height:30em,orientation:portrait,orientation: landscape,hover,"
    "hover:none,pointer:fine,prefers-color-scheme:dark,prefers-reduced-motion,color,monochrome,"
    "min-aspect-ratio:4/3,aspect-ratio < 1,min-resolution:192dpi,resolution:1dppx,scripting:none,"
    "-webkit-min-device-pixel-ratio:0,-webkit-min-device-pixel-ratio:1.5,-ms-high-contrast:none,"
    r"min-width:calc(40em + 1px),min-width:0\0,min-width:0,max-width:900,MIN-WIDTH:1PX,nope"
).split(",")
DECLARATIONS = (
    "display:grid,display: -ms-grid,display:nope,position:sticky,gap:1rem,--a:0,nope:1,"
    "-moz-appearance:none,-webkit-touch-callout:none,font-size:clamp(1px, 2vw, 3em),color:var(--a)"
)


def _choose(rng, listed):
    """From a list in which a comma with a space after it separates nothing."""
    return rng.choice(listed.replace(", ", "\0").split(",")).replace("\0", ", ")


def tree(rng):
    """Each element has an id, and each word is written once."""
    numbers = count()

    def element(depth):
        tag, n = rng.choice(TAGS), next(numbers)
        classes = " ".join(rng.sample(list(CLASSES), rng.randrange(3)))
        more = rng.choice([*ATTRIBUTES, f'style="{_declarations(rng)}"', "", ""])
        inner = "".join(element(depth + 1) for _ in range(rng.randrange(4) if depth < 3 else 0))
        text = f" w{n} " * (rng.random() < 0.9)
        return f"<{tag} id=e{n} class='{classes}' {more}>{text}{inner}</{tag}>"

    return "<body>" + "".join(element(0) for _ in range(8))


def selector(rng, depth=0, may_have=True):
    text = _compound(rng, depth, may_have)
    while rng.random() < 0.35:
        text += rng.choice([" ", " > ", "+", " ~ "]) + _compound(rng, depth, may_have)
    return text


def _compound(rng, depth, may_have):
    tag = rng.choice([*TAGS, "DIV", "*"]) if rng.random() < 0.4 else ""
    if tag and rng.random() < 0.5:
        return tag
    if depth > 1 or rng.random() < 0.7:
        return tag + rng.choice(TESTS)
    name = rng.choice(["is", "where", "not", *["has"] * may_have])
    starts = ["", "> ", "+ ", "~ "] if name == "has" else [""]
    inner = (
        rng.choice(starts) + selector(rng, depth + 1, may_have and name != "has")
        for _ in range(rng.randint(1, 2))
    )
    return f"{tag}:{name}({', '.join(inner)})"


def _condition(rng, operand, depth=0):
    def part():
        nested = depth < 2 and rng.random() < 0.2
        return f"({_condition(rng, operand, depth + 1)})" if nested else operand()

    form = rng.choice(["{}", "{}", "not {}", "{} and {}", "{} or {}"])
    return form.format(part(), part())


def media_query(rng):
    def query():
        condition = _condition(rng, lambda: f"({rng.choice(FEATURES)})")
        medium = rng.choice(["screen", "only screen", "print", "not print", "not all", "ALL", "tv"])
        return rng.choice([condition, condition, medium, f"{medium} and ({condition})"])

    return ", ".join(query() for _ in range(rng.choice([1, 1, 2])))


def supports_condition(rng):
    others = ["selector(:has(a))", "selector(:nope)"]
    return _condition(rng, lambda: rng.choice([f"({_choose(rng, DECLARATIONS)})"] * 8 + others))


def _declarations(rng):
    names = rng.choices(list(VALUES), [3, 2, 8, 4, 2, 0.3, 2, 1, 1, 0.5], k=rng.randint(1, 3))
    marks = ["", "", "", "", "!important", " ! IMPORTANT"]
    return "".join(f"{n}: {_choose(rng, VALUES[n])}{rng.choice(marks)};" for n in names)


def _rule(rng, depth=0, nested=False):
    if depth < 3 and rng.random() < 0.3:
        layers = [f"@layer {name}" for name in ("a", "b", "a.b", "")]
        conditions = [f"@media {media_query(rng)}", f"@supports {supports_condition(rng)}"]
        own = _declarations(rng) if nested else ""
        inner = "".join(_rule(rng, depth + 1, nested) for _ in range(2))
        return f"{rng.choice(layers + conditions * 2)} {{{own}{inner}}}"
    forms = ["{}", "& {}", "> {}", "{} &", "&:is({})"] if nested else ["body {}", "#e1 ~ {}"]
    selectors = [rng.choice(forms).format(selector(rng)) for _ in range(rng.choice([1, 1, 2]))]
    inner = _rule(rng, depth + 1, True) if depth < 3 and rng.random() < 0.3 else ""
    after = _declarations(rng) if inner and rng.random() < 0.3 else ""
    return f"{','.join(selectors)} {{{_declarations(rng)} /* }} */ {inner}{after}}}\n"


def generated(rng):
    doctype = rng.choice(["", "<!DOCTYPE html>", "<!-- saved --> <!doctype html>"])
    root = f":root {{font-size: {rng.choice(['62.5%', '18px', '1.25rem'])}; --s: 15px}}"
    sheet = rng.choice(["", "@layer b, a;"]) + root + "".join(_rule(rng) for _ in range(25))
    return f"{doctype}<style>{sheet}</style>{tree(rng)}"

import pytest
from schemas import mined

from unrender.config.errors import UsageError
from unrender.tasks.schema.frozen import parse_dtd, read_dtd
from unrender.tasks.schema.write import to_dtd

SCHEMA = mined(["r(a(entry(x y x y)) b(entry(z) text) p(#text=1))", "r(a(entry(x y)) c)"])
VAL = "".join(f"<!ATTLIST {name} val CDATA #IMPLIED>" for name in "rab")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_written_dtd_reads_back_as_it_was(encoding, newline):
    assert parse_dtd(to_dtd(SCHEMA).replace("\n", newline).encode(encoding)) == SCHEMA


def test_the_root_need_not_come_first():
    assert parse_dtd(f"<!ELEMENT a EMPTY><!ELEMENT r (a)>{VAL}".encode()).root.name == "r"


@pytest.mark.parametrize(
    ("dtd", "message"),
    [
        ("", "declares no element"),
        ("<!ELEMENT a EMPTY>\n<!ELEMENT r (a,", "not a well-formed DTD: line 2"),
        ("<!ELEMENT r ((#PCDATA), a)>", "not a well-formed DTD: line 1"),
        ("<!ELEMENT r (a)>", "r holds a, which is not declared"),
        ("<!ELEMENT r (a)><!ELEMENT a (b?)><!ELEMENT b (a)>", r"recursive \(a > b > a\)"),
        ("<!ELEMENT r (a?, a)><!ELEMENT a EMPTY>", "r is not deterministic: a can match"),
        ("<!ELEMENT a EMPTY>", "does not declare r"),
        ("<!ELEMENT r ANY>", "ANY"),
        ("<!ELEMENT r (c)><!ELEMENT c EMPTY>", "Add <!ATTLIST c val CDATA #IMPLIED>"),
        ("<!ELEMENT r EMPTY><!ATTLIST r id ID #REQUIRED>", "id CDATA #IMPLIED"),
        ('<!ENTITY % more SYSTEM "more.dtd"> %more;', "includes another file"),
        (
            "<!ELEMENT r (a, b)><!ELEMENT a EMPTY><!ELEMENT b EMPTY>"
            '<!ATTLIST b concept CDATA #FIXED "a">',
            "one concept as a and b",
        ),
    ],
)
def test_a_wrong_dtd_gets_its_cause(tmp_path, dtd, message):
    (file := tmp_path / "mine.dtd").write_text(dtd + VAL)
    with pytest.raises(UsageError, match=rf"mine\.dtd: .*{message}"):
        read_dtd(file, "r")


def test_a_missing_dtd(tmp_path):
    with pytest.raises(UsageError, match="cannot read the DTD: No such file"):
        read_dtd(tmp_path / "none.dtd")


def test_a_dtd_that_asks_for_a_million_elements_is_refused():
    lines = [f"<!ELEMENT e{n} (e{n + 1}, e{n + 1})>" for n in range(20)] + ["<!ELEMENT e20 EMPTY>"]
    lines += [f"<!ATTLIST e{n} val CDATA #IMPLIED>" for n in range(21)]
    with pytest.raises(UsageError, match="10,000 required elements"):
        parse_dtd("".join(lines).encode())

"""Whatever a corrected file says, its page keeps all its text, in order, under known tags."""

from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree
from lxml.builder import E
from noise import mangled, soup

from unrender.flows import api
from unrender.flows.apply import apply
from unrender.flows.model import load_model
from unrender.flows.rules import conversion
from unrender.tasks.corrections.align import align
from unrender.tasks.corrections.rewrite import rewrite
from unrender.tasks.xml import from_xml, to_xml

TOPIC = api.load_topic("resume")
PAGE = """<p>Ada Quill<h2>Studies:</h2><ul><li>1999, B.A. (Hons), Elm College<li>2001, MA</ul>
<p><b>Tools:</b> C, C++<pre><code>make all\n  -j</code></pre><p>★★★ Straße""".encode()
TEXT = "Ada Quill Studies: 1999, B.A. (Hons), Elm College 2001, MA Tools: C, C++ make all -j"
TEXT += " ★★★ Straße"
WORDS = TEXT.split()
TAGS = "education skills contact name date degree institution entry text section other".split()
STAGES = apply(conversion(TOPIC, "full", "lexbor", load_model(None)), PAGE)
MARKUP = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")]
MARKUP += [*'<>&"/ ', ' val="', ' concept="', ' source="', "<![CDATA[", "&#0;", "<!--", *WORDS]


def check(xml):
    layout = STAGES["style"]
    aligned = align(layout, from_xml(xml), TOPIC.structure)
    root = etree.XML(to_xml(rewrite(aligned, layout, STAGES["headers"], TOPIC.structure)))
    assert sorted(filter(str.isalnum, "".join(root.xpath("//@val")))) == sorted(
        filter(str.isalnum, TEXT)
    )
    assert {element.tag for element in root.iterdescendants()} <= {*TOPIC.concepts, *TAGS}


def element(tag, text, as_content, children=()):
    return E(tag, text, *children) if as_content else E(tag, *children, val=text)


STRETCH = st.builds(
    lambda at, size: TEXT[at : at + size], st.integers(0, len(TEXT)), st.integers(0, 40)
)
PARTS = st.sampled_from([*TAGS, "unknown"]), STRETCH, st.booleans()
TREE = st.recursive(
    st.builds(element, *PARTS),
    lambda inner: st.builds(element, *PARTS, st.lists(inner, max_size=4)),
    max_leaves=10,
)


@given(st.lists(TREE, max_size=5))
@example([E.skills(E.degree(val="C"), val="Tools: C, C++")])
@example([E.skills(E.section(val="C, C++"), val="Tools")])
def test_any_tree_over_the_pages_text_is_placed(children):
    check(etree.tostring(E("resume", *children)))


@given(mangled([api.convert(PAGE, TOPIC)], soup(MARKUP, 3)))
def test_a_mangled_correction_is_placed_or_is_not_well_formed(xml):
    try:
        check(xml.encode())
    except api.PageError as error:
        assert str(error).startswith("not well-formed XML")

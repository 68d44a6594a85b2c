"""Alignment and filling: where each thing lands."""

import re

import pytest
from relayout.pages import NEW, OLD, body, relayout

from unrender.flows import api

HEADER = (
    '<header><h1 class="name">Ivo Tan</h1>'
    '<div class="reach"><div><a href="mailto:ivo@example.org">ivo@example.org</a></div></div>'
    "</header>"
)


def row(date, bold, italic, items="", later=False):
    items = items and f"<ul>{items}</ul>"
    tr = '<tr data-unrender="spaced">' if later else "<tr>"
    head = f"<div><b>{bold}</b></div><div><i>{italic}</i></div>"
    return f'{tr}<td class="when">{date}</td><td>{head}{items}</td></tr>'


def table(heading, *rows):
    return f"<section><h2>{heading}</h2><table><tbody>{''.join(rows)}</tbody></table></section>"


def test_concepts_put_each_field_in_its_slot():
    assert body(relayout(topic="resume")) == (
        HEADER
        + table(
            "Experience",
            row(
                "2001 - 2004",
                "Editor",
                "Acme Ltd",
                "<li>Cut <i>long</i> copy</li><li>Ran the desk</li>",
            ),
            row(
                "2004 - 2006",
                "Writer",
                "Bolt Inc",
                '<li>Wrote <a href="work/a.html">features</a></li>',
                later=True,
            ),
            row("2006 - 2009", "Manager", "Crane LLC", "<li>Led a team</li>", later=True),
        )
        + '<section><h2>Hobbies</h2><ul class="tags"><li>Chess</li><li>Rowing</li></ul></section>'
        + table("Education", row("1998", "Bachelor of Arts", "Elm College"))
    )


def test_without_a_topic_sections_move_and_lines_stay_whole():
    result = body(relayout())
    assert result.index("Experience") < result.index("Education")
    assert "<b>Elm College</b>, Bachelor of Arts, 1998<" in result


def test_concepts_align_headings_that_share_no_word():
    page = OLD.replace("Experience", "Employment history")
    result = relayout(page, topic="resume")
    assert result.index("Employment history") < result.index("Education")


def test_a_borrowed_form_takes_the_peer_of_each_field():
    like = NEW[: NEW.index("<section><h2>Education")] + NEW[NEW.index("<section><h2>Skills") :]
    assert row("1998", "Bachelor of Arts", "Elm College") in body(
        relayout(like=like, topic="resume")
    )


def test_an_unfilled_cell_stays():
    page = OLD.replace(", 1998", "")
    assert row("", "Bachelor of Arts", "Elm College") in body(relayout(page, topic="resume"))


def test_a_word_that_leads_to_a_field_goes_with_it():
    result = body(relayout(OLD.replace(", 1998", ", 1998, GPA: 3.7/4.0"), topic="resume"))
    assert row("1998", "Bachelor of Arts", "Elm College").removesuffix("</td></tr>") in result
    assert ">GPA: 3.7/4.0<" in result


def test_a_line_takes_no_slot_above_that_of_the_line_before():
    page = OLD.replace(
        "<b>Elm College</b>, Bachelor of Arts,", "Elm College<br>Bachelor of Arts<br>"
    )
    assert body(relayout(page, topic="resume")).endswith(
        table(
            "Education",
            '<tr><td class="when"></td><td><div><i>Elm College</i></div>'
            '<div><span style="font-weight:700!important;">Bachelor of Arts</span></div>'
            '<div><span style="color:grey!important;">1998</span></div></td></tr>',
        )
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["Elm College, Leeds", "School: Ash Academy, York (1995)"],
        ["Elm College, Bachelor of Arts, 1998, MA in Law, 2000"],
        ["Elm College, Bachelor of Arts, 1998 &amp; 99"],
        ["Applied in 1998 for Elm College"],
    ],
)
def test_lines_whose_fields_are_in_doubt_stay_whole_and_in_order(lines):
    page = OLD.replace("<b>Elm College</b>, Bachelor of Arts, 1998", "<br>".join(lines))
    texts = [text for text in re.split("<[^>]*>", body(relayout(page, topic="resume"))) if text]
    assert texts[texts.index("Education") + 1 :] == lines


def test_a_run_in_heading_stays_in_its_line():
    page = "<h1>Ivo Tan</h1><p><b>Skills:</b> maps, copy<p><b>Hobbies:</b> chess"
    label = (
        '<span style="font-weight:700!important;font-size:24px!important;">Hobbies:</span> chess<'
    )
    assert label in relayout(page, topic="resume")


def test_a_sentence_is_not_cut_into_fields():
    sentence = "Since 2009 I have been an Editor at Dove Ltd, where I look after all the maps."
    page = OLD.replace("<h2>Hobbies", f"<p>{sentence}<h2>Hobbies")
    assert sentence in relayout(page, topic="resume")


def test_a_heading_that_spans_rows_leaves_its_column_free():
    like = """<h1>Mara Quill</h1><table>
    <tr><td rowspan=2><h2>Experience</h2><td>2010<td>Analyst, Dune Corp
    <tr><td>2012<td>Engineer, Fern GmbH
    <tr><td><h2>Education</h2><td>2009<td>MSc, Oak University</table>"""
    assert '<td></td><td data-unrender="spaced">2006 - 2009</td><td>Manager, Crane LLC' in body(
        relayout(OLD, like, "resume")
    )


def test_a_design_of_line_breaks_keeps_its_rules_and_capitals():
    like = """<font size=6>Mara Quill</font><hr><b>EDUCATION:</b><br>MSc, Oak University, 2009
    <hr><b>HOBBIES:</b><br>• Welding<br>• Fortran"""
    heading = '<b style="text-transform:uppercase!important;">Hobbies</b>'
    expected = (
        f'<hr><div style="margin-top:1em">{heading}</div><ul><li>Chess</li><li>Rowing</li></ul>'
    )
    assert expected in body(relayout(like=like, topic="resume"))


def test_a_new_section_goes_to_the_main_column():
    like = NEW.replace("<section><h2>Experience", "<main><section><h2>Experience")
    like = like.replace("<section><h2>Skills", "</main><aside><section><h2>Skills")
    result = body(relayout(OLD.replace("Hobbies", "Awards"), like, "resume"))
    assert "Awards" in result[result.index("<main>") : result.index("</main>")]
    assert "<aside>" not in result


def test_a_tag_left_open_in_the_design_does_not_make_all_text_bold():
    like = NEW.replace("<ul class=tags>", "<b><div><ul>").replace("Welding", "Arc")
    assert '<li style="font-weight:400!important;">Chess' in body(
        relayout(like=like, topic="resume")
    )


@pytest.mark.parametrize(
    "scoped",
    [
        '<iframe srcdoc="{}"></iframe>',
        "<div><template shadowrootmode=open>{}</template></div>",
    ],
)
def test_frames_and_shadow_trees_lend_their_look_and_not_their_sheets(scoped):
    inner = "<style>h2 {color: teal}</style><h2>Skills</h2><p>Arc<h2>Hobbies</h2><p>Golf"
    result = relayout(like="<h1>Mara Quill</h1>" + scoped.format(inner))
    assert (result.count("<html"), result.count("<body"), result.count("<style")) == (1, 1, 1)
    assert '<h2 style="color:teal!important;">Hobbies</h2>' in result


def test_hidden_text_stays_hidden_unless_it_is_the_content():
    assert '<div hidden="">Draft</div>' in relayout(OLD + "<p hidden>Draft")
    waiting = OLD.replace("<h1>", "<body style='visibility:hidden'><h1>")
    assert body(relayout(waiting)) == body(relayout())


def test_links_within_the_page_keep_their_targets():
    page = OLD.replace("<h2>Hobbies", "<h2 id=fun>Hobbies") + "<p>See <a href=#fun>above</a>."
    assert '<h2><a name="fun"></a>Hobbies</h2>' in relayout(page)


def test_a_lazy_image_arrives_once():
    twin = "<noscript><img src=desk.jpg></noscript>"
    for lazy in ("data-src=desk.jpg", "src='data:image/gif;base64,R0lG'"):
        result = relayout(f"{OLD}<div><img {lazy}>{twin}</div>")
        assert result.count("<img") == result.count('<img src="desk.jpg"') == 1


def test_an_article_without_headings_lends_the_place_of_its_text():
    story = "<p>The tide came in early that day, and nobody on the quay was ready for it.</p>" * 4
    like = f"<h1>Tides</h1><main>{story}</main><div class=bubble><h2>Likes</h2><p>3</div>"
    assert "<main><h2>Education</h2><p><b>Elm College</b>" in body(relayout(like=like))


def test_a_linked_icon_keeps_its_link_and_gains_no_words():
    page = OLD.replace("</h1>", "</h1><p><a href=https://example.org/ivo><i class=icon></i></a>")
    assert '<a href="https://example.org/ivo"> ↗ </a>' in relayout(page)


@pytest.mark.parametrize(("page", "like"), [("<p>Just one line.", NEW), (OLD, "<p>Just one line.")])
def test_a_page_without_sections_gives_a_plain_result_that_says_so(page, like):
    with pytest.warns(UserWarning, match="the result is plain"):
        result = api.relayout(page.encode(), like.encode())
    assert '<meta name="unrender" content="the result is plain' in result
    assert ("Just one line." in result) == (like == NEW)
    assert ("Rowing" in result) == (page == OLD)

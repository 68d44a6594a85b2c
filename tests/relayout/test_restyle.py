"""Alignment and filling: where each thing lands."""

import pytest
from relayout.pages import NEW, OLD, body, relayout

from unrender.flows import api

HEADER = (
    '<header><h1 class="name">Ivo Tan</h1>'
    '<div class="reach"><a href="mailto:ivo@example.org">ivo@example.org</a></div></header>'
)


def row(date, bold, italic, items=""):
    items = items and f"<ul>{items}</ul>"
    return f'<tr><td class="when">{date}</td><td><b>{bold}</b><br><i>{italic}</i>{items}</td></tr>'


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
            ),
            row("2006 - 2009", "Manager", "Crane LLC", "<li>Led a team</li>"),
        )
        + '<section><h2>Hobbies</h2><ul class="tags"><li>Chess</li><li>Rowing</li></ul></section>'
        + table("Education", row("1998", "BA in History", "Elm College"))
    )


def test_without_a_topic_dates_find_their_column_and_the_rest_keeps_its_order():
    result = body(relayout())
    assert result.index("Experience") < result.index("Education")
    assert table("Education", row("1998", "Elm College", "BA in History")) in result


def test_concepts_align_headings_that_share_no_word():
    page = OLD.replace("Experience", "Employment history")
    result = relayout(page, topic="resume")
    assert result.index("Employment history") < result.index("Education")


def test_a_borrowed_form_takes_the_peer_of_each_field():
    like = NEW[: NEW.index("<section><h2>Education")] + NEW[NEW.index("<section><h2>Skills") :]
    assert row("1998", "BA in History", "Elm College") in body(relayout(like=like, topic="resume"))


def test_an_unfilled_slot_goes_with_its_brackets_and_an_unfilled_cell_stays():
    page = OLD.replace(", 1998", "")
    assert row("", "BA in History", "Elm College") in body(relayout(page, topic="resume"))
    result = body(relayout(NEW.replace("2009", ""), OLD.replace(", 1998", " (1998)"), "resume"))
    assert "<p><b>Oak University</b>, MSc in Physics</p>" in result


def test_a_sentence_is_not_cut_into_fields():
    sentence = "Since 2009 I have been an Editor at Dove Ltd, where I look after all the maps."
    page = OLD.replace("<h2>Hobbies", f"<p>{sentence}<h2>Hobbies")
    assert sentence in relayout(page, topic="resume")


def test_a_heading_that_spans_rows_leaves_its_column_free():
    like = """<h1>Mara Quill</h1><table>
    <tr><td rowspan=2><h2>Experience</h2><td>2010<td>Analyst, Dune Corp
    <tr><td>2012<td>Engineer, Fern GmbH
    <tr><td><h2>Education</h2><td>2009<td>MSc, Oak University</table>"""
    assert "<tr><td></td><td>2006 - 2009</td><td>Manager, Crane LLC" in body(
        relayout(OLD, like, "resume")
    )


def test_a_design_of_line_breaks_keeps_its_rules_bullets_and_capitals():
    like = """<font size=6>Mara Quill</font><hr><b>EDUCATION:</b><br>MSc, Oak University, 2009
    <hr><b>HOBBIES:</b><br>• Welding<br>• Fortran"""
    heading = '<hr><b><span style="text-transform:uppercase">Hobbies:</span></b>'
    assert f"{heading}<br>• Chess<br>• Rowing" in body(relayout(like=like, topic="resume"))


def test_a_new_section_goes_to_the_main_column():
    like = NEW.replace("<section><h2>Experience", "<main><section><h2>Experience")
    like = like.replace("<section><h2>Skills", "</main><aside><section><h2>Skills")
    result = body(relayout(OLD.replace("Hobbies", "Awards"), like, "resume"))
    assert "Awards" in result[result.index("<main>") : result.index("</main>")]
    assert "<aside>" not in result


def test_lines_that_had_coordinates_flow():
    like = """<style>.t {position: absolute; opacity: 0}</style><h1 class=t>Mara Quill</h1>
    <h2 class=t>Education</h2><p class=t>Physics<h2 class=t>Hobbies</h2><p class=t>Welding"""
    result = relayout(like=like)
    assert '<h2 class="t" style="position:static;' in result
    assert "opacity" not in result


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


def test_the_photo_takes_the_place_of_the_other_photo():
    page = OLD.replace("<h1>", "<img src=ivo.jpg alt=Ivo><h1>")
    like = NEW.replace("<header>", "<header><img class=face src=mara.jpg alt=Mara>")
    assert 'src="ivo.jpg" alt="Ivo" class="face"><h1' in body(relayout(page, like))
    assert "<img" not in relayout(OLD, like)


@pytest.mark.parametrize(("page", "like"), [("<p>Just one line.", NEW), (OLD, "<p>Just one line.")])
def test_a_page_without_sections_gives_a_plain_result_that_says_so(page, like):
    with pytest.warns(UserWarning, match="the result is plain"):
        result = api.relayout(page.encode(), like.encode())
    assert '<meta name="unrender" content="the result is plain' in result
    assert ("Just one line." in result) == (like == NEW)
    assert ("Rowing" in result) == (page == OLD)


def test_code_and_raised_text_keep_their_form():
    page = (
        "<h1>Ivo Tan</h1><h2>Skills</h2><p>Sums to 10<sup>4</sup></p>"
        "<pre><code>if a:\n  b()</code></pre>"
    )
    result = api.relayout(page.encode(), NEW.encode())
    assert "10<sup>4</sup>" in result
    assert 'white-space:pre-wrap">if a:\n  b()</code>' in result

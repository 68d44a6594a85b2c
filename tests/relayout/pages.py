"""Two small résumés in unlike markup, and a way to compare results."""

import re
import warnings

from unrender.flows import api

OLD = """<html lang=en><title>Ivo Tan</title><meta name=description content="An editor">
<h1>Ivo Tan</h1><p><a href="mailto:ivo@example.org">ivo@example.org</a>
<h2>Education</h2>
<p><b>Elm College</b>, Bachelor of Arts, 1998
<h2>Experience</h2>
<p><b>Acme Ltd</b>, Editor, 2001 - 2004<ul><li>Cut <i>long</i> copy<li>Ran the desk</ul>
<p><b>Bolt Inc</b>, Writer, 2004 - 2006<ul><li>Wrote <a href="work/a.html">features</a></ul>
<p><b>Crane LLC</b>, Manager, 2006 - 2009<ul><li>Led a team</ul>
<h2>Hobbies</h2><ul><li>Chess<li>Rowing</ul>"""

NEW = """<title>Mara Quill</title><meta name=author content="Mara Quill">
<style>.when {color: grey}</style>
<header><h1 class=name>Mara Quill</h1><div class=reach>mara@example.net</div></header>
<section><h2>Experience</h2><table>
<tr><td class=when>2010 - 2012<td><b>Analyst</b><br><i>Dune Corp</i><ul><li>Built models</ul>
<tr><td class=when>2012 - 2015<td><b>Engineer</b><br><i>Fern GmbH</i><ul><li>Fixed pumps</ul>
</table></section>
<section><h2>Education</h2><table>
<tr><td class=when>2009<td><b>MSc in Physics</b><br><i>Oak University</i></table></section>
<section><h2>Skills</h2><ul class=tags><li>Welding<li>Fortran</ul></section>"""


def relayout(page=OLD, like=NEW, topic=None):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return api.relayout(page.encode(), like.encode(), topic)


def body(html):
    return re.search(r"<body[^>]*>(.*)</body>", html.replace("\n", ""))[1]


def soup(chance, prefix):
    tags = "h1 h2 h2 h3 p p div ul ol li li table tr td td b i pre dl dt dd span br hr a".split()
    signs = ["", "", " 2001 - 2004 ", " (", ") ", ": ", " | ", "• ", "\n", "&nbsp;", "<img src=x>"]
    return "".join(
        f"<{'/' * (chance.random() < 0.3)}{chance.choice(tags)}>{chance.choice(signs)}"
        + f" {prefix}{chr(97 + number % 26)}{chr(97 + number // 26)} "
        * (chance.random() < 0.7 or not number)
        for number in range(chance.randrange(1, 90))
    )

import pytest

from unrender.config.language import locale_of
from unrender.tasks.text.dates import interval
from unrender.tasks.text.values import values


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("1992 – June 1996", "1992", "1996-06"),
        ("2001", "2001", "2001"),
        ("2001-2004", "2001", "2004"),
        ("1998-99", "1998", "1999"),
        ("1998 - 02", "1998", "2002"),
        ("2005-06", "2005", "2006"),
        ("2005-09", "2005-09", "2005-09"),
        ("2005-06 - 2007-01", "2005-06", "2007-01"),
        ("2019-03-15", "2019-03-15", "2019-03-15"),
        ("2019/03/15", "2019-03-15", "2019-03-15"),
        ("2019.3 ~ 2020.11", "2019-03", "2020-11"),
        ("2003 May - 2004 June", "2003-05", "2004-06"),
        ("Jan-Feb '14", "2014-01", "2014-02"),
        ("Nov - Feb 2014", "2013-11", "2014-02"),
        ("May/June 2003", "2003-05", "2003-06"),
        ("Sept. 1999 to Aug. 2003", "1999-09", "2003-08"),
        ("Jun 98 - May 12", "1998-06", "2012-05"),
        ("June 12 - July 15, 2003", "2003-06-12", "2003-07-15"),
        ("June 2 - July 15, 2003", "2003-06-02", "2003-07-15"),
        ("3rd of March 2010", "2010-03-03", "2010-03-03"),
        ("Summer 2001", "2001", "2001"),
        ("Fall '99 - Spring '00", "1999", "2000"),
        ("5/98-8/01", "1998-05", "2001-08"),
        ("05/2010-06/2012", "2010-05", "2012-06"),
        ("25.12.2001", "2001-12-25", "2001-12-25"),
        ("12/25/01", "2001-12-25", "2001-12-25"),
        ("03/04/2001", "2001", "2001"),
        ("February 30, 2001", "2001", "2001"),
        ("'98", "1998", "1998"),
        ("from 2001 to 2003", "2001", "2003"),
        ("March 2015 – Present", "2015-03", None),
        ("Mar 15 - now", "2015-03", None),
        ("since 2015", "2015", None),
        ("2015 -", "2015", None),
        ("Expected May 2027", None, "2027-05"),
        ("June 12", None, None),
        ("5/12", None, None),
        ("soon", None, None),
        ("10/7/96", "1996", "1996"),
        ("Fall/96", "1996", "1996"),
        ("4/29/1991 – 5/1/1991", "1991-04-29", "1991-05-01"),
        ("2019 - 12 weeks", "2019", "2019"),
        ("Room 3 - 5 May 2020", "2020-05-05", "2020-05-05"),
    ],
)
def test_interval(text, start, end):
    bounds = {"start": start, "end": end}
    found = {
        name: bound for name, bound in interval(text, locale_of("en")).items() if name != "months"
    }
    assert found == {name: bound for name, bound in bounds.items() if bound}


DATES = [
    ("de", "März 2015 - Dez. 2019", "2015-03", "2019-12"),
    ("de", "Ma\u0308rz 2015 bis heute", "2015-03", None),
    ("de", "von 03/2015 bis 09/2016", "2015-03", "2016-09"),
    ("de", "vom 3.4. bis 15.6.2020", "2020-04-03", "2020-06-15"),
    ("de", "3.–5. Mai 2020", "2020-05-03", "2020-05-05"),
    ("de", "seit Jänner 2021", "2021-01", None),
    ("de", "bis 2020", None, "2020"),
    ("fr", "de février 2012 à août 2014", "2012-02", "2014-08"),
    ("fr", "1er juil. 2019 – aujourd’hui", "2019-07-01", None),
    ("fr", "2018 à ce jour", "2018", None),
    ("fr", "depuis AOUT 2020", "2020-08", None),
    ("es", "5 de marzo de 2015 - actualidad", "2015-03-05", None),
    ("es", "desde ene. 2010 hasta dic. 2012", "2010-01", "2012-12"),
    ("it", "dal 2010 al 2014", "2010", "2014"),
    ("it", "Gennaio 2020 ad oggi", "2020-01", None),
    ("it", "Set 2018 – Giu 2019", "2018-09", "2019-06"),
    ("nl", "mrt 2016 t/m okt 2017", "2016-03", "2017-10"),
    ("nl", "2016 - heden", "2016", None),
    ("pt", "fevereiro de 2011 até out/2013", "2011-02", "2013-10"),
    ("pt", "2019 – atual", "2019", None),
    ("zh", "2015年9月至2019年6月", "2015-09", "2019-06"),
    ("zh", "2019年7月至今", "2019-07", None),
    ("zh", "2019.07-至今", "2019-07", None),
    ("zh", "二〇一九年十二月二十五日", "2019-12-25", "2019-12-25"),
    ("zh", "2019年3月-5月", "2019-03", "2019-05"),
    ("ja", "２０１５年４月〜現在", "2015-04", None),
    ("ja", "平成27年4月から令和元年5月まで", "2015-04", "2019-05"),
    ("ja", "2020年3月5日", "2020-03-05", "2020-03-05"),
    ("en", "1885 - 1889", "1885", "1889"),
    ("en", "1564–1616", "1564", "1616"),
    ("en", "1832-36", "1832", "1836"),
    ("en", "14 October 1066", "1066-10-14", "1066-10-14"),
    ("en", "1623", "1623", "1623"),
    ("en", "June 12-15, 2003", "2003-06-12", "2003-06-15"),
    ("en", "12 June - 15 July 2003", "2003-06-12", "2003-07-15"),
    ("en", "15-Mar-2019", "2019-03-15", "2019-03-15"),
    ("en", "28 June 2024 - 19:30", "2024-06-28", "2024-06-28"),
    ("en", "June 28, 2024, 7-9 pm", "2024-06-28", "2024-06-28"),
    ("en", "2024-06-28T19:30:00+02:00", "2024-06-28", "2024-06-28"),
    ("en", "Fri Jun 28 19:30:00 UTC 2024", "2024-06-28", "2024-06-28"),
    ("en", "Fri 28 June - Sun 30 June 2024", "2024-06-28", "2024-06-30"),
    ("en", "Friday, June 28 to Sunday, June 30, 2024", "2024-06-28", "2024-06-30"),
    ("en", "Fri 28 – Sun 30 June 2024", "2024-06-28", "2024-06-30"),
    ("en", "28 June 2024 at 9:00 - 2 July 2024 at 17:00", "2024-06-28", "2024-07-02"),
    ("de", "Freitag, 28.06.2024, 19.30 - 21 Uhr", "2024-06-28", "2024-06-28"),
    ("de", "Freitag, 28. bis Sonntag, 30. Juni 2024", "2024-06-28", "2024-06-30"),
    ("fr", "vendredi 28 juin 2024 à 19h30", "2024-06-28", "2024-06-28"),
    ("zh", "2023年09月14日16:20", "2023-09-14", "2023-09-14"),
    ("ja", "2024年6月28日(金)～30日(日)", "2024-06-28", "2024-06-30"),
]


@pytest.mark.parametrize(("code", "text", "start", "end"), DATES)
def test_a_date_is_found_whole_and_read_in_its_language(code, text, start, end):
    assert values(f"Elm, {text}, Oak", locale_of(code)) == [(5, 5 + len(text), "date")]
    found = interval(text, locale_of(code))
    assert (found.get("start"), found.get("end")) == (start, end)


@pytest.mark.parametrize("page", ["en", "de", "ja"])
def test_a_page_gets_the_dates_of_other_languages_too(page):
    for code, text, _, _ in DATES:
        assert interval(text, locale_of(page)) == interval(text, locale_of(code)), text


def test_a_language_without_a_file_has_its_months():
    assert interval("5 marca 2015 - grudzień 2019", locale_of("pl"))["start"] == "2015-03-05"


@pytest.mark.parametrize(
    ("tag", "start"),
    [("fr", "2001-04-03"), ("en-GB", "2001-04-03"), ("en-US", "2001-03-04"), ("en", "2001")],
)
def test_the_locale_decides_the_order_of_day_and_month(tag, start):
    assert interval("03/04/2001", locale_of(tag))["start"] == start


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("我于2015年9月入学", ["2015年9月"]),
        ("Tickets sold out 2019", ["2019"]),
        ("Volvo AB 2019", ["2019"]),
        ("It sank in 1492 and rose", ["1492"]),
        ("sorted as 02002-04-14 April 14, 2002", ["April 14, 2002"]),
        ("2000 g flour, 1999 €, CHF 1850", []),
        ("1500 students in Room 1204, model AF-1000", []),
        ("1000-1500 words", []),
        ("made 4 out of 10", []),
    ],
)
def test_what_is_a_date_in_a_sentence(text, found):
    assert [text[start:end] for start, end, type in values(text) if type == "date"] == found


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("Jan 2015 - Dec 2015", "12"),
        ("2001-2004", "36"),
        ("1992 – June 1996", "48"),
        ("15 March 2020 - 14 June 2020", "3"),
        ("May 2015", None),
        ("2015 - now", None),
        ("2004 - 2001", None),
    ],
)
def test_a_closed_range_has_a_length(text, months):
    assert interval(text, locale_of("en")).get("months") == months

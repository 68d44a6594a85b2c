"""What becomes of a correction when the pages or the topic change."""

import shutil

import pytest
from lxml import etree

from unrender.config.errors import UsageError

PRICES = {"a": "$30", "b": "$37", "c": "$44", "d": "$51"}
COLOURS = {"a": "red", "b": "blue", "c": "green", "d": "black"}
COLOUR = "colour: {kind: field, one: true}"


def without(file, tag):
    tree = etree.parse(file)
    etree.strip_elements(tree, tag)
    tree.write(file, encoding="utf-8")


def test_a_correction_says_nothing_of_a_later_concept(shop):
    without(shop.confirm(), "brand")
    shop.add_concept(COLOUR)
    shop.train()
    assert shop.column("colour") == COLOURS
    assert shop.column("brand")["a"] == ""

    # It is now noted beside the file, which may be moved, renamed and edited.
    folder = shutil.copytree(shop.corrections, shop.pages.with_name("mine"))
    shutil.rmtree(shop.out)
    folder.rename(shop.out.mkdir() or shop.corrections)
    file = (shop.corrections / "a.xml").rename(shop.corrections / "kettle.xml")
    assert shop.column("colour") == COLOURS
    without(file, "price")
    assert (shop.column("colour"), shop.column("price")["a"]) == (COLOURS, "")


def test_a_file_knew_the_concepts_of_a_build_that_noted_none(shop):
    without(shop.confirm(), "brand")
    (shop.out / ".unrender/last-build.json").unlink()
    shop.add_concept(COLOUR)
    assert (shop.column("colour"), shop.column("brand")["a"]) == (COLOURS, "")


def test_a_file_in_a_new_folder_knows_the_present_topic(shop):
    shop.corrections.mkdir(parents=True)
    (shop.corrections / "a.xml").write_text("<product><price>$30</price></product>")
    assert (shop.column("brand")["a"], shop.column("price")) == ("", PRICES)


def test_the_rules_decide_where_the_page_has_changed(shop):
    without(shop.confirm(), "brand")
    shop.build()
    for price in "$30.99", "€30", "$25":
        shop.write("a", "Kettle", price, "Acme", "red")
        assert shop.column("price") == PRICES | {"a": price}
        assert shop.says("a.html", "the rules decide on 1 changed line")
    shop.train()
    assert (shop.column("price"), shop.column("brand")["a"]) == (PRICES | {"a": "$25"}, "")


@pytest.mark.parametrize(("is_built", "brand"), [(True, "Acme Tools"), (False, "Acme")])
def test_a_value_that_grew_before_the_correction_was_first_read(shop, is_built, brand):
    shop.confirm()
    if not is_built:
        shutil.rmtree(shop.out / ".unrender")
        for path in set(shop.out.iterdir()) - {shop.corrections}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    shop.write("a", "Kettle", "$30.99", brand, "red")
    assert (shop.column("price")["a"], shop.column("brand")["a"]) == ("$30.99", brand)


@pytest.mark.parametrize("gone", ["a", "acd"])
def test_the_correction_of_a_deleted_page_touches_no_other(shop, gone):
    shop.confirm()
    for name in gone:
        (shop.pages / f"{name}.html").unlink()
    assert shop.column("price") == {name: PRICES[name] for name in PRICES if name not in gone}
    assert shop.says("a.xml", "matches no page")
    (shop.pages / "b.html").rename(shop.pages / "a.html")
    assert shop.column("price")["a"] == "$37"
    assert shop.says("a.html is another page now" if gone == "a" else "changed lines")


@pytest.mark.parametrize("price", ["$30", "$25"])
def test_a_correction_follows_its_page_to_another_name(shop, price):
    without(shop.confirm(), "brand")
    if price != "$30":
        shop.build()
    shop.write("z", "Kettle", price, "Acme", "red")
    (shop.pages / "b.html").replace(shop.pages / "a.html")
    prices, brands = shop.column("price"), shop.column("brand")
    assert [(prices[name], brands[name]) for name in "za"] == [(price, ""), ("$37", "Bolt")]


def test_a_renamed_concept_is_left_to_the_rules_and_its_tags_stay(shop):
    before = (file := shop.confirm()).read_bytes()
    shop.edit(shop.topic, "brand: {", "maker: {labels: [brand], ")
    shop.train()
    assert shop.column("maker") == {"a": "Acme", "b": "Bolt", "c": "Core", "d": "Dyna"}
    assert file.read_bytes() == before


def test_a_damaged_note_is_named(shop):
    shop.confirm().with_suffix(".xml.json").write_text("{")
    with pytest.raises(UsageError, match=r"a\.xml\.json cannot be read"):
        shop.build()


def test_a_build_uses_the_model_of_its_folder_and_says_so(shop):
    shop.edit(file := shop.confirm(), '<text val="Colour: red"', '<brand val="red"')
    shop.edit(file, '<brand val="Acme"', '<text val="Acme"')
    assert shop.column("brand")["b"] == "Bolt"
    assert not shop.says("model.json")
    shop.train()
    assert shop.column("brand") == COLOURS
    assert shop.says(str(shop.out / "model.json"))


def test_training_learns_nothing_against_a_later_section(shop):
    shop.add_concept("care: {kind: section}")
    for page in shop.pages.iterdir():
        more = (
            f"<h2>Care</h2><p>Wipe it dry, {page.stem}.<h2>Warranty</h2><p>Two years, {page.stem}."
        )
        shop.edit(page, "<p class=end>", f"{more}<p class=end>")
    shop.confirm()
    shop.add_concept("warranty: {kind: section}")
    shop.train()
    shop.build()
    for name in "ab":
        found = etree.parse(shop.out / f"xml/{name}.xml").xpath("//warranty/text/@val")
        assert found[0] == f"Two years, {name}."


def test_a_few_typed_words_do_not_move_to_a_page_that_shares_them(shop):
    shop.write("b", "Toaster", "$37", "Acme", "blue")
    shop.corrections.mkdir(parents=True)
    (shop.corrections / "a.xml").write_text("<product><brand>Acme</brand></product>")
    assert shop.column("price") == PRICES | {"a": ""}
    (shop.pages / "a.html").unlink()
    assert shop.column("price") == {name: PRICES[name] for name in "bcd"}

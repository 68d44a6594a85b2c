from unrender.tasks.review.differences import differences
from unrender.tasks.tree import Node

LONG = "word " * 40


def page(*children):
    return Node("shop", "", list(children))


def test_each_change_has_its_old_and_its_new_text():
    menu, cart = Node("text", "Menu"), Node("text", "Cart")
    old = page(
        Node("title", "Sale"),
        Node("brand", "Acme", [], {"confidence": "0.5"}),
        Node("sku", "A1"),
        Node("about", f"{LONG}ends here"),
        Node("other", "", [menu]),
    )
    new = page(
        Node("title", "Elm chair"),
        Node("brand", "Acme", [], {"confidence": "0.9"}),
        Node("entry", "", [Node("price", "$9")]),
        Node("about", f"{LONG}goes on"),
        Node("other", "", [menu, cart]),
    )
    assert list(differences(old, new)) == [
        ("changed", "about", "… word word word word ends here", "… word word word word goes on", 0),
        ("gained", "price", "", "$9", 0),
        ("lost", "sku", "A1", "", None),
        ("changed", "title", "Sale", "Elm chair", 0),
        ("changed", "entry", "0 in all", "1 in all", None),
        ("boilerplate", "other", "", "Cart", None),
    ]

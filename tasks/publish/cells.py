"""Page text in a CSV cell."""


def as_text(value: object) -> object:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    if isinstance(value, str) and value.lstrip()[:1] in {"=", "+", "-", "@"}:
        return f"'{value}"
    return value

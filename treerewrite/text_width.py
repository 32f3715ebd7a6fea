"""Text in a terminal: how many cells it takes, and how to show its control characters."""

from unicodedata import category, east_asian_width


def text_width(text: str) -> int:
    """East Asian characters take two, and marks that sit on another character none."""
    if text.isascii():
        return len(text)
    visible = (character for character in text if category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in visible)


def padded(text: str, width: int, right: bool = False) -> str:
    room = " " * (width - text_width(text))
    return room + text if right else text + room


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a terminal shows them and does not obey them."""
    return "".join(repr(c)[1:-1] if category(c) in ("Cc", "Cs") else c for c in text)

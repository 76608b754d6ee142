"""How much room the overview's boxes and labels take."""

from diagrams.overview.parts import Arrow, Card
from diagrams.shared import badges
from diagrams.shared.geometry import Box, snap_up
from diagrams.shared.lettering import LABEL_FONT, PHASE_FONT, Font, Text, longest_word, wrap
from diagrams.shared.names import sentence

WIDTH = 830
"""That of a README on GitHub. The picture is never wider, so its text is never shrunk there."""
PITCH = 10
NAME_FONT = Font(13, 16, is_bold=True)
ARROW_FONT = Font(12, 14)
SIGN = 16
"""The width and the height of a small symbol, with the space beside it."""
PADDING = 6
_NARROWEST, _WIDEST, _LOWEST = 80, 180, 60
_DETAIL_WIDTH = _NARROWEST - 2 * PADDING - SIGN
"""Details make a box taller before they make it wider, since it is the width that runs out."""


def name_text(card: Card) -> Text:
    name = sentence(card.state)
    return wrap(name, NAME_FONT, _line_width(name, NAME_FONT, _NARROWEST - 2 * PADDING))


def detail_text(words: str) -> Text:
    return wrap(words, LABEL_FONT, _line_width(words, LABEL_FONT, _DETAIL_WIDTH))


def text_height(card: Card) -> int:
    return name_text(card).height + sum(detail_text(words).height + 2 for _, words in card.details)


def card_box(card: Card) -> Box:
    """Around (0, 0), with its edges on the grid and a line to spare for the counts."""
    details = (SIGN + detail_text(words).width for _, words in card.details)
    width = max(_NARROWEST, max([name_text(card).width, *details]) + 2 * PADDING)
    height = max(_LOWEST, text_height(card) + badges.HEIGHT + 10)
    right, bottom = snap_up(-(-width // 2), PITCH), snap_up(-(-height // 2), PITCH)
    return Box(-right, -bottom, right, bottom)


def title_text(phase: str) -> Text:
    return wrap(sentence(phase), PHASE_FONT, WIDTH // 2)


def title_box(phase: str, frame: Box) -> Box:
    """Above the frame, which leaves the inside to the arrows."""
    text = title_text(phase)
    return Box(0, 0, text.width, text.height).moved(frame.left + 4, frame.top - text.height - 2)


def label_texts(arrow: Arrow) -> list[Text]:
    """Its label in several shapes, the most readable first."""
    is_long = len(wrap(arrow.label, ARROW_FONT, 100).lines) > 2
    widths = (130, 100, 60, 0, _WIDEST) if is_long else (100, 60, 0, _WIDEST)
    limits = (_line_width(arrow.label, ARROW_FONT, width) for width in widths)
    return list(dict.fromkeys(wrap(arrow.label, ARROW_FONT, limit) for limit in limits))


def label_box(arrow: Arrow, text: Text) -> Box:
    """Its signs stand above its text."""
    signs = len(arrow.signs) * SIGN
    return Box(0, 0, max(text.width, signs), text.height + (SIGN if signs else 0))


def _line_width(words: str, font: Font, wanted: int) -> int:
    return min(max(wanted, longest_word(words, font)), _WIDEST)

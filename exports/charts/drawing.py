"""An SVG drawing. It uses attributes and no styles, so it works inline under a strict security policy."""

import re
from collections.abc import Sequence
from html import escape
from unicodedata import east_asian_width

WIDTH = 720
TEXT = 12
INK, MUTED, RULE, FAINT = "#1b1b1b", "#5c5c5c", "#8a8a8a", "#e8e8e8"
# Okabe and Ito's colours, which stay apart under every common colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7")
HIGHLIGHT = "#d55e00"

_FONTS = (
    "Helvetica, Arial, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def text_width(text: str, size: float = TEXT) -> float:
    """An estimate that errs on the wide side."""
    return size * sum(map(_advance, text))


def _advance(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "MWmw@…":
        return 1.0
    return 0.3 if letter in " ,.:;'fijlrtI()-" else 0.72 if letter.isupper() else 0.57


def shortened(text: str, room: float, size: float = TEXT) -> str:
    if text_width(text, size) <= room:
        return text
    text = text[: int(room / size / 0.3)]
    while text and text_width(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…"


class Drawing:
    """`height` is where the next thing may start; whoever adds something moves it down."""

    def __init__(self) -> None:
        self.height = 4.0
        self._legend_left = WIDTH / 2
        self._margin = 0
        self._parts: list[str] = []

    def add(self, tag: str, content: str = "", /, **attributes: str | float) -> None:
        """`content` is markup. An underscore in an attribute's name stands for a hyphen."""
        written = "".join(
            f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else round(value, 2)}"'
            for name, value in attributes.items()
        )
        self._parts.append(f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>")

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **more: str | float
    ) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", room: float = WIDTH, **more: str | float
    ) -> None:
        """`y` is the middle of the line. Text wider than `room` is cut, and given whole as a tooltip."""
        shown = shortened(text, room * (0.93 if "font_weight" in more else 1))
        content = _xml(shown) + ("" if shown == text else f"<title>{_xml(text)}</title>")
        self.add("text", content, x=x, y=y + 0.35 * TEXT, text_anchor=anchor, **more)

    def upright_text(self, x: float, y: float, text: str, room: float = WIDTH) -> None:
        self.text(x, y, text, "middle", room, transform=f"rotate(-90 {x:g} {y:g})")

    def legend(self, entries: Sequence[tuple[str, str]]) -> None:
        """Names and their colours, in as many lines as they need."""
        widths = [min(text_width(name), 300) + 36 for name, _ in entries]
        x = max((WIDTH - sum(widths)) / 2 + 20, 8)
        self._legend_left = x - 8
        for (name, colour), width in zip(entries, widths, strict=True):
            if x + width > WIDTH + 19:
                x, self.height = 8, self.height + 20
            self.box(x, self.height + 4, 12, 12, colour)
            self.text(x + 17, self.height + 10, name, room=300)
            x += width
        self.height += 24 if entries else 0

    def trim(self, margin: float) -> None:
        """Cut this much off both sides, as far as the legend allows."""
        self._margin = int(min(margin, self._legend_left))

    def svg(self, title: str) -> str:
        left, width = self._margin, WIDTH - 2 * self._margin
        size = f'width="{width}" height="{self.height:.0f}"'
        return (
            f'<svg {_NAMESPACES} role="img" {size} viewBox="{left} 0 {width} {self.height:.0f}"'
            f' font-family="{_FONTS}" font-size="{TEXT}" fill="{INK}">'
            f'<title>{_xml(title)}</title><rect width="{WIDTH}" height="100%" fill="#fff"/>'
            f"{''.join(self._parts)}</svg>"
        )


def colours_of(series: Sequence[str]) -> list[tuple[str, str]]:
    """For at most as many series as there are colours."""
    return list(zip(series, COLOURS[: len(series)], strict=True))


def _xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))

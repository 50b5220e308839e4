"""Rows of pictures, each with two lines of text under it."""

from collections.abc import Sequence
from typing import NamedTuple

from exports.charts.drawing import MUTED, WIDTH, Drawing

_GAP = 6


class Picture(NamedTuple):
    jpeg: str  # in base64
    label: str
    note: str


def picture_rows(rows: Sequence[tuple[str, Sequence[Picture]]], size: tuple[int, int], axis: str) -> Drawing:
    """Each row has a title. All pictures are of `size`."""
    drawing = Drawing()
    pitch = min((WIDTH - 8) / max(len(pictures) for _, pictures in rows), size[0] * 0.75)
    width = pitch - _GAP
    height = width * size[1] / size[0]
    for title, pictures in rows:
        left, top = (WIDTH - pitch * len(pictures) + _GAP) / 2, drawing.height + 24
        drawing.text(left, top - 12, title, room=WIDTH - left, font_weight="bold")
        for number, picture in enumerate(pictures):
            x = left + pitch * number
            # Older editors, which journals still use, know only the xlink form.
            source = {"xlink:href": f"data:image/jpeg;base64,{picture.jpeg}"}
            drawing.add("image", x=x, y=top, width=width, height=height, **source)
            drawing.text(x + width / 2, top + height + 12, picture.label, "middle")
            drawing.text(x + width / 2, top + height + 27, picture.note, "middle", fill=MUTED)
        drawing.height += height + 62
    drawing.text(WIDTH / 2, drawing.height + 8, axis, "middle")
    drawing.height += 22
    return drawing

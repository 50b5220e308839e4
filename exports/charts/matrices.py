"""Tables of values, shaded by size, with the values written in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from exports.charts.drawing import INK, MUTED, WIDTH, Drawing, text_width
from exports.charts.panels import Axis, tick_label

# One hue that only darkens, so that it reads the same under colour blindness and in grey.
_SHADES = np.array([(244, 249, 253), (122, 184, 224), (8, 58, 112)])
_STEPS = 40


class Matrix(NamedTuple):
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Mapping[tuple[str, str], float]


def matrices(plots: Sequence[Matrix], across: str, down: str, scale: Axis, cell_height: float) -> Drawing:
    drawing = Drawing()
    room = WIDTH / min(len(plots), 2)
    labels = min(max(text_width(row) for plot in plots for row in plot.rows), 110) + 34
    cell = min((room - labels - 14) / max(len(plot.columns) for plot in plots), 64)
    for first in range(0, len(plots), 2):
        pair = plots[first : first + 2]
        for number, plot in enumerate(pair):
            left = room * number + (room - cell * len(plot.columns) + labels) / 2 - 4
            top, width, height = drawing.height + 26, cell * len(plot.columns), cell_height * len(plot.rows)
            drawing.text(left, top - 14, plot.title, room=max(width, 180), font_weight="bold")
            drawing.upright_text(left - labels + 12, top + height / 2, down)
            drawing.text(left + width / 2, top + height + 30, across, "middle")
            for at, column in enumerate(plot.columns):
                drawing.text(left + cell * (at + 0.5), top + height + 12, column, "middle", cell)
            for line, row in enumerate(plot.rows):
                y = top + cell_height * line
                drawing.text(left - 6, y + cell_height / 2, row, "end", labels - 32)
                for at, column in enumerate(plot.columns):
                    _cell(
                        drawing,
                        (left + cell * at, y, cell, cell_height),
                        plot.values.get((row, column)),
                        scale,
                    )
        drawing.height += 70 + cell_height * max(len(plot.rows) for plot in pair)
    _colour_bar(drawing, scale)
    return drawing


def _cell(drawing: Drawing, place: tuple[float, ...], value: float | None, scale: Axis) -> None:
    x, y, width, height = place
    if value is None:
        drawing.text(x + width / 2, y + height / 2, "–", "middle", fill=MUTED)
        return
    share = scale.share(value)
    drawing.box(x + 0.5, y + 0.5, width - 1, height - 1, _shade(share))
    drawing.text(x + width / 2, y + height / 2, f"{value:.2f}", "middle", fill="#fff" if share > 0.7 else INK)


def _colour_bar(drawing: Drawing, scale: Axis) -> None:
    width, top = 240, drawing.height + 4
    left = (WIDTH - width) / 2
    for step in range(_STEPS):
        drawing.box(left + width * step / _STEPS, top, width / _STEPS + 0.5, 10, _shade(step / (_STEPS - 1)))
    for tick in scale.ticks:
        drawing.text(left + width * scale.share(tick), top + 21, tick_label(tick), "middle", fill=MUTED)
    drawing.text(WIDTH / 2, top + 38, scale.label, "middle")
    drawing.height += 54


def _shade(share: float) -> str:
    return "#" + "".join(f"{round(np.interp(share, (0, 0.5, 1), channel)):02x}" for channel in _SHADES.T)

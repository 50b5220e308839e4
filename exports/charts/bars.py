"""Horizontal bars with their names beside them, in small plots."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from exports.charts.drawing import FAINT, INK, MUTED, WIDTH, Drawing, colours_of, text_width
from exports.charts.panels import Axis, tick_label


class Bars(NamedTuple):
    """`values` and `marks` are by name and series. A mark is a stroke across its bar."""

    title: str
    names: Sequence[str]
    values: Mapping[tuple[str, str], float]
    marks: Mapping[tuple[str, str], float] = {}


def bars(plots: Sequence[Bars], series: Sequence[str], axis: Axis, columns: int) -> Drawing:
    drawing = Drawing()
    colours = colours_of(series)
    drawing.legend(colours if len(series) > 1 else ())
    columns = min(columns, len(plots))
    room, thickness = WIDTH / columns, 12 if len(series) == 1 else 8
    labels = min(max(text_width(name) for plot in plots for name in plot.names), room * 0.38) + 12
    width, pitch = room - labels - 18, thickness * len(series) + 7
    for first in range(0, len(plots), columns):
        row = plots[first : first + columns]
        top, height = drawing.height + 24, pitch * max(len(plot.names) for plot in row)
        for number, plot in enumerate(row):
            left = room * number + labels
            drawing.text(left, top - 12, plot.title, room=width + 14, font_weight="bold")
            _axis(drawing, axis, left, top, width, height)
            for line, name in enumerate(plot.names):
                middle = top + height * (line + 0.5) / len(plot.names)
                drawing.text(left - 6, middle, name, "end", labels - 10)
                for at, (one, colour) in enumerate(colours):
                    y = middle + thickness * (at - len(series) / 2)
                    if (name, one) in plot.values:
                        drawing.box(
                            left, y, width * axis.share(plot.values[name, one]), thickness - 0.5, colour
                        )
                    if (name, one) in plot.marks:
                        x = left + width * axis.share(plot.marks[name, one])
                        drawing.line(x, y - 1, x, y + thickness, INK, stroke_width=2)
        drawing.height += height + 68
    return drawing


def _axis(drawing: Drawing, axis: Axis, left: float, top: float, width: float, height: float) -> None:
    for tick in axis.ticks:
        x = left + width * axis.share(tick)
        drawing.line(x, top, x, top + height + 3, FAINT)
        drawing.text(x, top + height + 12, tick_label(tick), "middle", fill=MUTED)
    drawing.line(left, top, left, top + height)
    drawing.text(left + width / 2, top + height + 28, axis.label, "middle")

"""Plots of scores on 1 to 10, and of reliability."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exports.charts.drawing import COLOURS, HIGHLIGHT, INK, RULE, Drawing, colours_of
from exports.charts.panels import Axis, add_panels, columns_for, from_zero
from scoring.estimators.arrays import Floats
from scoring.estimators.split_half import stepped_up

MOST_DOTS = 700
# As many as can be told apart across the whole figure.
_INTERVALS_ACROSS = 186


def score_axis(label: str = "Score", margin: float = 0.3) -> Axis:
    return Axis(label, 1 - margin, 10 + margin, (1, 4, 7, 10))


def evenly(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` of the numbers below `count`, spread evenly and with both ends."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def histograms(plots: Mapping[str, Mapping[str, Floats]], series: Sequence[str]) -> Drawing:
    """Each plot has, for each series, the percentage of its scores in 1 to 2, 2 to 3, and so on."""
    drawing = Drawing()
    colours = colours_of(series)
    drawing.legend(colours if len(series) > 1 else ())
    up = from_zero("Instances (%)", max(shares.max() for plot in plots.values() for shares in plot.values()))
    across = Axis("Score", 1, 10, range(1, 11))
    panels = add_panels(drawing, [(title, across, up) for title in plots])
    for panel, plot in zip(panels, plots.values(), strict=True):
        # The gap shows which bars share a step.
        gap = 0.1 if len(series) == 1 else 0.3
        width = (1 - gap) / len(series)
        for number, (name, colour) in enumerate(colours):
            for start, share in enumerate(plot.get(name, ()), start=1):
                left, top = panel.x(start + gap / 2 + number * width), panel.y(share)
                drawing.box(left, top, panel.width * width / 9, panel.y(0) - top, colour)
    return drawing


def interval_stride(instances: int, panels: int) -> int:
    """1 if a panel has room for every instance, 2 if for every second, and so on."""
    return math.ceil(instances * columns_for(panels) / _INTERVALS_ACROSS)


def intervals(plots: Mapping[str, tuple[Floats, Floats, Floats]]) -> Drawing:
    """Each plot has scores and the two ends of their intervals."""
    drawing = Drawing()
    axes = []
    for title, (scores, _, _) in plots.items():
        last = len(scores)
        ticks = (1, *(tick for tick in from_zero("", last, least_step=2).ticks if 1 < tick <= last))
        across = Axis("Instance, best first", 0.5 - last / 80, 0.5 + last * 81 / 80, ticks)
        axes.append((title, across, score_axis()))
    panels = add_panels(drawing, axes, aspect=0.42 if len(plots) == 1 else 0.66)
    for panel, (scores, low, high) in zip(panels, plots.values(), strict=True):
        places = np.arange(0, len(scores), interval_stride(len(scores), len(plots)))
        pitch = min(panel.width / len(places), 6)
        shown = np.argsort(-scores, kind="stable")[places]
        ends = zip(panel.points(places + 1, low[shown]), panel.points(places + 1, high[shown]), strict=True)
        lines = "".join(f"M{x} {bottom}V{top}" for (x, bottom), (_, top) in ends)
        drawing.add("path", d=lines, stroke=COLOURS[0], stroke_opacity=0.5, stroke_width=pitch * 0.55)
        panel.dots(places + 1, scores[shown], INK, pitch * 0.36)
    return drawing


def forecasts(
    plots: Mapping[str, Mapping[str, tuple[int, float]]], series: Sequence[str], target: float
) -> Drawing:
    """Each plot has, for each series, the batches so far and the reliability that they gave."""
    drawing = Drawing()
    colours = colours_of(series)
    drawing.legend(colours if len(series) > 1 else ())
    found = [now for plot in plots.values() for now in plot.values()]
    across = from_zero("Batches", 3 * max(batches for batches, _ in found), least_step=1)
    if across.high >= 10_000:
        across = across._replace(ticks=across.ticks[::2])
    up = from_zero("Reliability", 1)
    panels = add_panels(drawing, [(title, across, up) for title in plots])
    for panel, plot in zip(panels, plots.values(), strict=True):
        drawing.line(
            panel.x(0), panel.y(target), panel.x(across.high), panel.y(target), INK, stroke_dasharray="1 3"
        )
        for number, (name, colour) in enumerate(colours):
            # Earlier series are drawn bolder, so that a later one in the same place does not hide them.
            weight = 1.5 + 1.2 * (len(colours) - 1 - number)
            if name in plot:
                batches, reliability = plot[name]
                for start, end, dashes in ((batches / 100, batches, "none"), (batches, across.high, "4 3")):
                    sizes = np.geomspace(start, end, 30)
                    expected = [stepped_up(reliability, size / batches) for size in sizes]
                    panel.curve(sizes, expected, colour, stroke_width=weight, stroke_dasharray=dashes)
                panel.dots([batches], [reliability], colour, 1.5 + weight * 1.2)
    return drawing


class Scatter(NamedTuple):
    title: str
    across: str
    up: str
    xs: Floats
    ys: Floats
    marked: NDArray[np.bool_]


def scatters(plots: Sequence[Scatter], plain: str, marked: str) -> Drawing:
    """`plain` and `marked` say what the two kinds of dot mean."""
    drawing = Drawing()
    drawing.legend([(plain, COLOURS[0]), (marked, HIGHLIGHT)])
    axes = [(plot.title, score_axis(plot.across), score_axis(plot.up)) for plot in plots]
    for panel, plot in zip(add_panels(drawing, axes, aspect=1), plots, strict=True):
        drawing.line(panel.x(1), panel.y(1), panel.x(10), panel.y(10), RULE, stroke_dasharray="4 3")
        shown = evenly(len(plot.xs), MOST_DOTS)
        radius = 2.4 if len(shown) < 200 else 1.5
        usual, unusual = shown[~plot.marked[shown]], shown[plot.marked[shown]]
        panel.dots(plot.xs[usual], plot.ys[usual], COLOURS[0], radius, opacity=0.5)
        # Larger and solid too, for a print in grey.
        panel.dots(plot.xs[unusual], plot.ys[unusual], HIGHLIGHT, radius * 1.3)
    return drawing

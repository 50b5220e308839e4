"""Small plots in rows, each with two labelled axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from exports.charts.drawing import FAINT, MUTED, WIDTH, Drawing

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 14, 26, 46


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    ticks: Sequence[float]

    def share(self, value: Any) -> Any:
        return (value - self.low) / (self.high - self.low)


def from_zero(label: str, highest: float, least_step: float = 0) -> Axis:
    """An axis of at most five round steps that reaches `highest`."""
    power = 10.0 ** math.floor(math.log10((highest or 1) / 5))
    step = max(next(power * each for each in (1, 2, 5, 10) if power * each * 5 >= highest), least_step)
    steps = max(math.ceil(highest / step - 1e-9), 1)
    return Axis(label, 0, steps * step, [step * each for each in range(steps + 1)])


def tick_label(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


@dataclass(frozen=True)
class Panel:
    drawing: Drawing
    left: float
    top: float
    width: float
    height: float
    across: Axis
    up: Axis

    def x(self, value: Any) -> Any:
        return self.left + self.width * self.across.share(value)

    def y(self, value: Any) -> Any:
        return self.top + self.height * (1 - self.up.share(value))

    def points(self, xs: ArrayLike, ys: ArrayLike) -> list[tuple[float, float]]:
        placed = np.round([self.x(np.asarray(xs)), self.y(np.asarray(ys))], 1).tolist()
        return list(zip(*placed, strict=True))

    def curve(self, xs: ArrayLike, ys: ArrayLike, colour: str, **more: str | float) -> None:
        points = " ".join(f"{x},{y}" for x, y in self.points(xs, ys))
        self.drawing.add("polyline", points=points, fill="none", stroke=colour, **more)

    def dots(self, xs: ArrayLike, ys: ArrayLike, colour: str, radius: float, opacity: float = 1) -> None:
        for x, y in self.points(xs, ys):
            self.drawing.add("circle", cx=x, cy=y, r=radius, fill=colour, fill_opacity=opacity)

    def draw_axes(self, title: str) -> None:
        drawing, right, bottom = self.drawing, self.left + self.width, self.top + self.height
        drawing.text(self.left, self.top - 14, title, room=self.width + _RIGHT, font_weight="bold")
        for tick in self.up.ticks:
            drawing.line(self.left, self.y(tick), right, self.y(tick), FAINT)
            drawing.text(self.left - 6, self.y(tick), tick_label(tick), "end", fill=MUTED)
        for tick in self.across.ticks:
            drawing.line(self.x(tick), bottom, self.x(tick), bottom + 4)
            drawing.text(self.x(tick), bottom + 13, tick_label(tick), "middle", fill=MUTED)
        drawing.line(self.left, bottom, right, bottom)
        drawing.line(self.left, self.top, self.left, bottom)
        drawing.text(self.left + self.width / 2, bottom + 30, self.across.label, "middle", self.width + 20)
        drawing.upright_text(self.left - 38, self.top + self.height / 2, self.up.label, self.height + 20)


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def add_panels(
    drawing: Drawing, plots: Sequence[tuple[str, Axis, Axis]], aspect: float = 0.66
) -> list[Panel]:
    """A panel for each title and pair of axes. `aspect` is the height as a share of the width."""
    columns = columns_for(len(plots))
    cell = min(WIDTH / columns, _LEFT + _RIGHT + 280 / aspect)
    width = cell - _LEFT - _RIGHT
    row = _TOP + width * aspect + _BOTTOM
    drawing.trim((WIDTH - cell * columns) / 2)
    panels = []
    for number, (title, across, up) in enumerate(plots):
        left = (WIDTH - cell * columns) / 2 + cell * (number % columns) + _LEFT
        top = drawing.height + row * (number // columns) + _TOP
        panels.append(Panel(drawing, left, top, width, width * aspect, across, up))
        panels[-1].draw_axes(title)
    drawing.height += row * math.ceil(len(plots) / columns)
    return panels

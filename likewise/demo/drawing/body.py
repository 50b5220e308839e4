"""Limbs, shoes, and the skirt or trousers."""

import numpy as np
from numpy.typing import NDArray

from likewise.demo.drawing.canvas import Canvas, mix
from likewise.demo.drawing.look import GOLD, INK, WHITE, Look
from likewise.demo.drawing.shapes import ellipse, flipped, limb, path, rounded, symmetric

WAIST_Y = 246


def arm_of(look: Look, side: int) -> NDArray[np.float64]:
    x, girth = look.shoulder - 13, 1.18 if look.broad else 1
    if look.hand_on_hip and side == look.side:
        joints = [(x, 106, 15), (x + 22, 150, 14), (x + 48, 200, 11.5), (x + 28, 232, 10.5), (x + 6, 258, 7)]
    else:
        joints = [(x, 106, 15), (x + 9, 158, 14), (x + 16, 212, 11), (x + 21, 260, 10.5), (x + 23, 314, 7)]
    return rounded([(side * across, down, radius * girth) for across, down, radius in joints])


def draw_arms(canvas: Canvas, look: Look) -> None:
    for side in (-1, 1):
        arm = arm_of(look, side)
        canvas.fill(limb(arm), look.skin)
        canvas.fill(ellipse(*arm[0]), look.skin)
        wrist, along = arm[-1, :2], arm[-1, :2] - arm[-6, :2]
        along /= np.hypot(*along)
        hand = path("M7,-3 C12,12 11,28 2,40 Q-4,42 -4,32 L-6,20 Q-10,30 -13,25 Q-13,10 -7,-3")
        across = np.array([along[1], -along[0]]) * side
        canvas.fill(wrist + hand @ np.array([across, along]) * (1.1 if look.broad else 1), look.skin)


def draw_lower_body(canvas: Canvas, look: Look) -> None:
    length = look.attributes["length"]
    for side in (-1, 1):
        stance = 8 if look.broad or side == look.side else 0
        thigh = [(30, 300, 29), (30 + stance / 3, 385, 25), (27 + stance / 2, 470, 17)]
        shin = [(28 + stance, 545, 17.5), (25 + stance * 1.4, 640, 8.5)]
        leg = rounded([*thigh, *shin]) * (side, 1, 1)
        canvas.fill(limb(leg), mix(look.skin, look.shade, 0.06))
        _shoe(canvas, look, leg[-1, 0], side)
        if not look.skirt:
            trouser = leg[: {"long": 97, "normal": 62, "short": 32}[length]].copy()
            trouser[:, 2] = np.linspace(30, 14, 100)[: len(trouser)] + 1.5
            canvas.fill(limb(trouser), look.bottom)
            canvas.fill(limb(trouser[-4:], 0.8), mix(look.bottom, WHITE, 0.18))
            canvas.stroke(trouser[8:-6, :2], INK, 2, 0.14)
    if look.skirt:
        _skirt(canvas, look, {"long": 590, "normal": 486, "short": 410}[length])
    else:
        seat = f"M0,{WAIST_Y} L{look.waist},{WAIST_Y} Q60,272 61.5,302 L30,340 L0,332"
        canvas.fill(symmetric(seat), look.bottom)
        canvas.line(path("M0,256 L0,332"), INK, 1.6, 0.25)
        for side in (-1, 1):
            canvas.stroke(flipped(path("M34,256 Q38,280 56,284"), side), INK, 2, 0.25)


def draw_belt(canvas: Canvas, look: Look) -> None:
    x = look.waist + 1
    canvas.fill(symmetric(f"M0,243 L{x - 1},242 L{x + 1.5},253 L0,254"), mix(look.bottom, INK, 0.55))
    if not look.skirt:
        canvas.fill(symmetric("M0,243 L6,243 L6,254 L0,254"), GOLD)


def _skirt(canvas: Canvas, look: Look, hem: int) -> None:
    x = 66 + (hem - 330) * 0.09
    outline = f"M0,{WAIST_Y} L{look.waist},{WAIST_Y} C64,280 66,320 {x},{hem} Q{x / 2},{hem + 9} 0,{hem + 9}"
    canvas.fill(symmetric(outline), look.bottom)
    for pleat in (-0.66, -0.22, 0.22, 0.66):
        fold = path(f"M{pleat * 48},262 Q{pleat * 68},330 {pleat * x},{hem + 4}")
        canvas.stroke(fold, INK, 3.4, 0.17)


def _shoe(canvas: Canvas, look: Look, x: float, side: int) -> None:
    ankle = np.array([x, 0])
    shoe = path("M-10,634 Q0,642 10,634 C13,646 28,652 27,664 L-12,664 Q-14,648 -10,634")
    canvas.fill(flipped(shoe, side) + ankle, look.shoes)
    canvas.line(flipped(path("M-12.5,665 L28,665"), side) + ankle, mix(look.shoes, INK, 0.45), 4)

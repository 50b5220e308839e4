"""The neck and the garment below it: sleeves, pattern, collar and ruffles."""

import numpy as np

from likewise.demo.drawing.body import WAIST_Y, arm_of
from likewise.demo.drawing.canvas import Canvas, Colour, mix
from likewise.demo.drawing.look import INK, WHITE, Look
from likewise.demo.drawing.shapes import Shape, ellipse, flipped, limb, path, symmetric


def draw_top(canvas: Canvas, look: Look) -> None:
    neck, x = look.neck, look.shoulder
    chest = symmetric(f"M0,30 L{neck},30 L{neck},62 Q{neck},75 {x - 14},89 L{x - 14},130 L0,130")
    canvas.fill(chest, look.skin)
    with canvas.within(chest) as skin:
        skin.fill(ellipse(2, 42, 27, 24), look.shade, 0.32)
    pieces = [_bodice(look)]
    reach = {"long": 95, "short": 30, "none": 0}[look.attributes["sleeve"]]
    arms = [arm_of(look, side)[:reach] for side in (-1, 1) if reach]
    for arm in arms:
        pieces += [limb(arm, 2.5), ellipse(arm[0, 0], arm[0, 1], arm[0, 2] + 2.5)]
    with canvas.within(*pieces) as cloth:
        cloth.fill(symmetric("M0,50 L150,50 L150,330 L0,330"), look.top)
        _pattern(cloth, look)
        for side in (-1, 1):
            seam = path(f"M{x - 21},122 Q{x - 17},160 {look.waist - 1},{WAIST_Y}")
            cloth.stroke(flipped(seam, side), INK, 4, 0.16)
        for arm in arms:
            cloth.fill(limb(arm[-4:], 4), _trim(look))
    _collar(canvas, look)
    if look.attributes["curling"] == "yes":
        _ruffles(canvas, look)


def _neckline(look: Look) -> str:
    x = look.neck + 5
    if look.attributes["collar"] == "v-neck":
        return f"M0,110 Q{x * 0.7},92 {x},72"
    if look.attributes["collar"] == "round":
        return f"M0,89 C{x * 0.6},89 {x},82 {x},72"
    return f"M0,86 Q{x / 2},78 {x - 4},68"


def _bodice(look: Look) -> Shape:
    x = look.shoulder
    armhole = (
        f"Q{x - 19},120 {x - 12},138"
        if look.attributes["sleeve"] == "none"
        else f"Q{x + 1},92 {x + 3},108 L{x - 12},138"
    )
    return symmetric(
        f"{_neckline(look)} Q{x - 30},80 {x - 12},86 {armhole} "
        f"C{x - 12},180 {look.waist},205 {look.waist},{WAIST_Y} L0,{WAIST_Y}"
    )


def _trim(look: Look) -> Colour:
    return mix(look.top, WHITE, 0.16) if look.attributes["colour"] == "dark" else mix(look.top, INK, 0.16)


def _pattern(cloth: Canvas, look: Look) -> None:
    pattern = look.attributes["pattern"]
    ink = mix(look.top, (40, 60, 110), 0.7) if look.attributes["colour"] == "pale" else WHITE
    if pattern == "stripes":
        for y in range(74, 330, 15):
            cloth.line(path(f"M-150,{y - 5} Q0,{y + 7} 150,{y - 5}"), ink, 5, 0.85)
    elif pattern == "dots":
        for row, y in enumerate(range(80, 320, 14)):
            for x in range(-126 + 9 * (row % 2), 130, 18):
                cloth.fill(ellipse(x, y, 2.9)[::3], ink, 0.9)
    elif pattern == "checks":
        for step in range(-132, 150, 24):
            cloth.line(path(f"M{step},50 L{step},330"), ink, 10, 0.28)
            cloth.line(path(f"M-150,{step + 200} L150,{step + 200}"), ink, 10, 0.28)


def _collar(canvas: Canvas, look: Look) -> None:
    collar, x = look.attributes["collar"], look.neck
    if collar == "high":
        canvas.fill(symmetric(f"M0,64 Q{x},64 {x + 2},56 L{x + 5},76 Q{x},88 0,88"), _trim(look))
        for rib in np.linspace(-x + 2, x - 2, 7):
            bend = 5 * (rib / x) ** 2
            canvas.line(path(f"M{rib},{66 - bend} L{rib * 1.1},{86 - bend}"), INK, 0.8, 0.14)
    elif collar == "shirt":
        canvas.line(path(f"M0,86 L0,{WAIST_Y}"), _trim(look), 8)
        for y in range(102, WAIST_Y - 8, 26):
            canvas.fill(ellipse(0, y, 2), WHITE)
        wing = path(f"M0,86 Q{x - 3},76 {x + 0.5},63 Q{x + 9},70 {x + 12},78 L{x + 1},100")
        for side in (-1, 1):
            canvas.fill(flipped(wing, side) + np.array([0, 2.4]), INK, 0.2)
            canvas.fill(flipped(wing, side), mix(look.top, WHITE, 0.8))
    else:
        for side in (-1, 1):
            canvas.line(flipped(path(_neckline(look)), side), _trim(look), 4.4)
        canvas.fill(ellipse(0, path(_neckline(look))[0, 1], 2.3), _trim(look))


def _ruffles(canvas: Canvas, look: Look) -> None:
    x = look.shoulder - 24
    for side in (-1, 1):
        frill = flipped(path(f"M{x - 3},88 Q{x - 6},140 12,176"), side)
        for offset, colour in ((2, mix(look.top, INK, 0.3)), (0, mix(look.top, WHITE, 0.55))):
            for across, down in frill:
                canvas.fill(ellipse(across, down + offset, 7, 4.6), colour)
        canvas.stroke(frill, _trim(look), 2)
